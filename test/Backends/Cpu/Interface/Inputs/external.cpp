//===- external.cpp - The C++ classes of models with external weights -----===//
//
// The headers are those of:
// clang-format off
//   xlac counter --signature add --feed x=1..4x128 --external-weights -o external.o
//   xlac counter --signature draw --external-weights -o noise_only.o
//   xlac counter --signature add,pick --feed x=1x128 --external-weights -o both.o
// clang-format on
//
//===----------------------------------------------------------------------===//

#include "external.h"
#include "both.h"
#include "expect.h"
#include "noise_only.h"

#include <xlac/weights_file.h>

static xlac_weights_file map(const char *path) {
  xlac_weights_file file;
  EXPECT(xlac_weights_map(&file, path) == 0);
  return file;
}

int main() {
  xlac_weights_file first = map("external.weights"),
                    second = map("retrained.weights"),
                    pair = map("both.weights"),
                    none = map("noise_only.weights");

  external_runner model(first.data, first.bytes);
  model.input_x(0, 0) = 1;
  EXPECT(model.status() == 0 && model.run(1) && model.output_y(0, 2) == -2);
  EXPECT(!model.set_weights(pair.data, pair.bytes) && !model.run());
  EXPECT(model.set_weights(second.data, second.bytes));
  EXPECT(model.run() && model.output_y(0, 2) == -1);

  noise_only_runner noise(none.data, none.bytes);
  noise.reset(3);
  EXPECT(noise.run());
  float drawn = noise.output_y(0);
  noise.reset(3);
  EXPECT(noise.run() && noise.output_y(0) == drawn);

  both_session session(nullptr, 0);
  both_add_runner add(session);
  both_pick_runner pick(session);
  EXPECT(!pick.run() && pick.status() == session.status());
  EXPECT(session.set_weights(pair.data, pair.bytes));
  add.input_x(0, 0) = 1;
  *pick.input_index() = 3;
  EXPECT(add.run() && pick.run() && *pick.output_y() == 3 + 3);
  return 0;
}
