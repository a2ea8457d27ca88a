//===- Verify.cpp - The flags of `xlac verify` ----------------------------===//

#include "SharedFlags.h"
#include "Subcommands.h"

using namespace xlac;

static constexpr const char *footer = R"(Examples:
  xlac verify model.pb
  xlac verify model.pb --feed image=cat.npy --threads 4)";

Error xlac::verifyMain(ArrayRef<char *> words) {
  auto options = getDefaultOptions<VerifyOptions>();
  FlagParser flags(
      "xlac verify",
      "Compares a back end with the interpreter, on given or random inputs.",
      footer);
  addModelFlags(flags, options).required();
  addExecutorFlags(flags, options);
  addChosenSizeFlags(flags, options);
  flags.addUnsigned("--seed", options.seed,
                    "For random inputs and random ops (default: 0)");
  flags
      .add("--tolerance", options.tolerance, "X",
           "The error allowed, relative to an output's largest element\n"
           "(default: each element has a bound of its own); with --weights\n"
           "or --precision on a CPU, what their rounding may cost")
      .between(0.0, 1.0);
  return flags.parseAndRun(words, [&] { return verifyCommand(options); });
}
