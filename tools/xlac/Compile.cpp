//===- Compile.cpp - The flags of `xlac MODEL` ----------------------------===//

#include "SharedFlags.h"
#include "Subcommands.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Passes/Phases.h"

using namespace xlac;

static constexpr const char *footer =
    R"(Other commands, each with its own --help:
  xlac cost MODEL       Predict time and memory, without running
  xlac run MODEL        Run the model once
  xlac verify MODEL     Compare compiled code with the interpreter
  xlac bench MODEL      Measure the time of a run
  xlac inspect MODEL    Show what a model holds, and what of it compiles
  xlac tfcompile        Take the place of tfcompile
  xlac aot_compile_cpu  Take the place of saved_model_cli aot_compile_cpu

Examples:
  xlac model.pb -o model.o && cc main.c model.o -lm
  xlac saved_model/ --signature predict -o model.o
  xlac saved_model/ --signature prefill,step -o model.o
  xlac graph.pb --checkpoint train/model.ckpt-1000 -o model.o
  xlac model.pb --feed image=8x224x224x3 --fetch logits -o resnet.so
  xlac model.pb --feed x=1..256x32 --cache-dir ~/.cache/models -o model.o
  xlac model.pb --size n=1..512 --feed ids=1,n --feed mask=1,n -o model.o
  xlac model.pb --const is_training=false --cpu x86-64-v3 -o model.o
  xlac model.pb --triple aarch64-linux-gnu -o model.o
  xlac model.pb --target cuda --gpu sm_90 -o model.o
  xlac model.pb --partition -o model.o
  xlac model.pb --stop-after fuse -o fused.mlir && xlac fused.mlir -o model.s)";

Error xlac::compileMain(ArrayRef<char *> words) {
  auto options = getDefaultOptions<CompileOptions>();
  FlagParser flags("xlac", "Compiles a TensorFlow or JAX model ahead of time.",
                   footer);
  addModelFlags(flags, options).required();
  flags.add("-o,--output", options.output, "OUT",
            "What to write: .o or .so (with a .h), .s, .ll, .mlir,\n"
            "or .ptx (with a .json launch plan)");
  flags.addChoice("--target", options.target,
                  {{"cpu", "cpu"}, {"cuda", "cuda"}},
                  "cpu (the default) or cuda");
  flags.add("--triple", options.triple, "TRIPLE",
            "Compile for another machine, by default for its baseline CPU");
  flags.add("--name", options.name, "PREFIX",
            "The prefix of every symbol (default: from OUT)");
  flags.addUnsigned("--seed", options.seed,
                    "The seed of random ops if the program gives none\n"
                    "(default: each start takes one from the system)");
  flags.addSwitch("--external-weights", options.hasExternalWeights,
                  "Write the weights to a file (.weights) that the program\n"
                  "loads, so that a retrained model needs no new link");
  flags.add("--depfile", options.depfile, "FILE",
            "Write the files that were read as a Make rule");
  flags.add("--cache-dir", options.cacheFolder, "DIR",
            "Keep results in a folder, and take them from there");
  flags.add("--stop-after", options.stopAfter, "PHASE",
            "Write MLIR after one of: " + listPhases());
  addReportFlags(flags, options);
  addChosenSizeFlags(flags, options);
  flags.addSwitch("--partition", options.partition,
                  "Compile what can be, and write the rest for TensorFlow:\n"
                  "a graph (.tf.pb) and a kernel library (.tf.so)");
  flags
      .addList("--shape", options.shapes, "NAME=SHAPE",
               "With --partition, the shape of a tensor that is not compiled")
      .needs("--partition");
  flags
      .add("--min-cluster-size", options.minClusterSize, "N",
           "With --partition, the fewest nodes in a part (default: 1)")
      .positive()
      .needs("--partition");
  return flags.parseAndRun(words, [&] {
    progress::start();
    return compileCommand(options);
  });
}
