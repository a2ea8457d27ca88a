//===- batch.cpp - Times a batch size given at run time -------------------===//
//
// Prints the median ratio of the times of two objects of one model, such as:
//
//   xlac ../../../examples/threads/exported --feed features=1..9x16 -o any.o
//   xlac ../../../examples/threads/exported --feed features=5x16 -o exact.o
//
//===----------------------------------------------------------------------===//

#include "any.h"
#include "exact.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// Integers stay zero, which is a valid index.
static void fillFloats(const xlac_instance &model) {

  for (int32_t i = 0; i < model.describe().input_count; ++i)
    if (const xlac_tensor &tensor = model.describe().inputs[i];
        tensor.type == XLAC_F32)
      std::generate_n(static_cast<float *>(model.input(i)),
                      tensor.bytes / sizeof(float),
                      [step = 0]() mutable { return std::sin(++step); });
}

/// The seconds of a run, over 5 ms or more of them.
template <typename Run>
static double measure(Run run) {
  auto start = std::chrono::steady_clock::now();
  for (int runs = 0, more = 1;; more = runs) {
    for (int i = 0; i < more; ++i, ++runs)
      if (!run())
        std::abort();
    std::chrono::duration<double> spent =
        std::chrono::steady_clock::now() - start;
    if (spent.count() > 0.005)
      return spent.count() / runs;
  }
}

int main(int argc, char **argv) {
  int64_t rows = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1;
  any_runner any;
  exact_runner exact;
  fillFloats(any);
  fillFloats(exact);
  // The first measurement of a turn brings the weights back into the caches.
  auto turn = [](auto run) { return std::min(measure(run), measure(run)); };
  std::vector<double> ratios(15);
  for (double &ratio : ratios)
    ratio =
        turn([&] { return any.run(rows); }) / turn([&] { return exact.run(); });
  std::sort(ratios.begin(), ratios.end());
  std::printf("%g\n", ratios[ratios.size() / 2]);
}
