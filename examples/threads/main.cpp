//===- main.cpp - Runs a batch of any size on a pool of threads -----------===//
//
// CMakeLists.txt does as much as this, and links the result:
//
//   xlac exported --feed features=1..256x16 -o classifier.o
//
//===----------------------------------------------------------------------===//

#include "classifier.h"

#include <xlac/thread_pool.h>

#include <algorithm>
#include <cstdio>
#include <memory>

int main() {
  constexpr int rows = 200, features = CLASSIFIER_INPUT_FEATURES_DIM1;

  // The pool comes first, so that it outlives the model.
  std::unique_ptr<xlac_threads, void (*)(xlac_threads *)> pool(
      xlac_pool_create(2), xlac_pool_destroy);
  classifier_runner model(pool.get());

  for (int row = 0; row < rows; ++row)
    model.input_features(row, row % features) = 1;
  if (!model.run(rows)) {
    std::fprintf(stderr, "%s\n", model.error());
    return 1;
  }

  int right = 0;
  for (int row = 0; row < rows; ++row) {
    const float *scores = &model.output_output_0(row, 0);
    right +=
        std::max_element(scores, scores + features) - scores == row % features;
  }
  std::printf("The model found the largest input in %d of %d rows.\n", right,
              rows);
}
