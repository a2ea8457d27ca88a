//===- Inspect.cpp - The flags of `xlac inspect` --------------------------===//

#include "SharedFlags.h"
#include "Subcommands.h"

using namespace xlac;

static constexpr const char *footer = R"(Examples:
  xlac inspect saved_model/
  xlac inspect model.pb --fetch logits --json)";

Error xlac::inspectMain(ArrayRef<char *> words) {
  auto options = getDefaultOptions<InspectOptions>();
  FlagParser flags("xlac inspect",
                   "Shows what a model holds, and what of it can be compiled.",
                   footer);
  addModelFlags(flags, options).required();
  flags
      .add("--min-cluster-size", options.minClusterSize, "N",
           "Leave out clusters of fewer nodes (default: 1)")
      .positive();
  flags.addSwitch("--json", options.json, "Print JSON");
  return flags.parseAndRun(words, [&] { return inspectCommand(options); });
}
