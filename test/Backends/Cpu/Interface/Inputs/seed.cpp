//===- seed.cpp - Starts random models with and without seeds -------------===//
//
//   xlac noise.pbtxt -o noise.o
//   xlac noise.pbtxt -o twin.o
//   xlac noise.pbtxt --seed 7 -o fixed.o
//
//===----------------------------------------------------------------------===//

#include "expect.h"
#include "fixed.h"
#include "noise.h"
#include "twin.h"

#include <cstring>
#include <set>
#include <vector>

using Numbers = std::vector<int64_t>;
static constexpr size_t count = NOISE_OUTPUT_ROWS_ELEMENTS;

// The link sends the models' calls of getentropy here.
static bool hasEntropy = true;
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __real_getentropy(void *buffer, size_t bytes);
extern "C" int __wrap_getentropy(void *buffer, size_t bytes) {
  return hasEntropy ? __real_getentropy(buffer, bytes) : -1;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static Numbers draw(xlac_instance &model) {
  EXPECT(model.run());
  const auto *rows = static_cast<const int64_t *>(model.output(0));
  return {rows, rows + count};
}

/// The first run after noise_init with `extras`.
static Numbers drawWith(const xlac_extras &extras) {
  alignas(64) static char state[1024], workspace[4096];
  EXPECT(noise_state_bytes() <= sizeof(state));
  xlac_context context = {};
  context.workspace = workspace;
  context.workspace_bytes = sizeof(workspace);
  context.state = state;
  context.extras = &extras;
  Numbers rows(count);
  void *outputs[] = {rows.data()};
  EXPECT(noise_init(&context) == 0);
  EXPECT(noise_run(nullptr, outputs, &context) == 0);
  return rows;
}

static void expectDistinct(const std::vector<Numbers> &draws) {
  std::set<int64_t> numbers;
  for (const Numbers &rows : draws)
    numbers.insert(rows.begin(), rows.end());
  EXPECT(numbers.size() == draws.size() * count);
}

static void testWithoutSeeds() {
  noise_runner model, otherContext;
  twin_runner otherModel;
  std::vector<Numbers> draws = {draw(model), draw(model), draw(otherContext),
                                draw(otherModel)};
  model.reset();
  draws.push_back(draw(model));
  expectDistinct(draws);
}

static void testSeeds() {
  noise_runner model;
  model.reset(7);
  Numbers first = draw(model), second = draw(model);
  model.reset(0);
  Numbers ofZero = draw(model);
  model.reset(7);
  EXPECT(draw(model) == first && draw(model) == second);

  fixed_runner fixed;
  EXPECT(draw(fixed) == first);
  fixed.reset(0);
  EXPECT(draw(fixed) == ofZero);

  uint64_t seed = 7;
  xlac_extras extras = {};
  extras.size = sizeof(extras);
  extras.seed = &seed;
  EXPECT(drawWith(extras) == first);
  // A program that was built when the extras ended with the sizes.
  extras.size = offsetof(xlac_extras, output_shapes);
  expectDistinct({first, second, ofZero, drawWith(extras)});
}

static void testWithoutEntropy() {
  hasEntropy = false;
  noise_runner model;
  EXPECT(!model.run() && std::strstr(model.error(), "gives no entropy"));
  model.reset(7);
  fixed_runner fixed;
  EXPECT(draw(model) == draw(fixed));
}

int main() {
  testWithoutSeeds();
  testSeeds();
  testWithoutEntropy();
}
