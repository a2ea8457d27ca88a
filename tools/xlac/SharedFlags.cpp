//===- SharedFlags.cpp - The flags that several subcommands take ----------===//

#include "SharedFlags.h"

using namespace xlac;

static constexpr int maxThreads = 1024;

static void addSelectionFlags(FlagParser &flags, Options &options) {
  flags.addList(
      "--feed", options.feeds, "NAME[=SHAPE|=FILE.npy]",
      "An input, in order; SHAPE is like 1x224x224x3, 8xi32 or scalar,\n"
      "or 1..8x1..256 or batch,tokens for sizes that come at run time\n"
      "(default: the signature's inputs, or the placeholders needed)");
  flags.addList("--size", options.sizes, "NAME=RANGE",
                "Name a size that comes at run time, as in tokens=1..256");
  flags.addList("--bound", options.sizeBounds, "[NODE=]N",
                "The most that a size may be which depends on data: all that\n"
                "the graph does not bound, or those of one node");
  flags.addList("--fetch", options.fetches, "NAME",
                "An output, in order; ^node only runs a node\n"
                "(default: the signature's outputs, or the unconsumed nodes)");
  flags.addList("--const", options.constants, "NAME=VALUE|=FILE.npy",
                "Fix a tensor at compile time");
  flags.add("--signature", options.signature, "KEY[,KEY...]",
            "A SavedModel's signature (default: serving_default); an object\n"
            "for a CPU can hold several, which share one state");
  flags.add("--function", options.function, "NAME",
            "Take a function of the graph's library as the model");
  flags.add("--tags", options.tags, "A,B",
            "The tags of a SavedModel's graph (default: serve)");
  flags.add("--checkpoint", options.checkpoint, "PREFIX|DIR",
            "Read the variables from PREFIX.index and PREFIX.data-*,\n"
            "or from a training folder or a SavedModel");
  flags.addSwitch(
      "--initialize-variables", options.initializesVariables,
      "Give a variable with no saved value that of its initialiser");
}

static void addCompilerFlags(FlagParser &flags, Options &options) {
  flags.add("--cpu", options.cpu, "NAME",
            "The CPU to compile for, as LLVM names it (default: this one)");
  flags.add("--features", options.features, "LIST",
            "Add to or take from that CPU's features, as in +avx2,-avx512f");
  flags.add("--gpu", options.gpu, "NAME",
            "The oldest GPU to run on, sm_75 to sm_90 (default: sm_80)");
  using enum Precision;
  flags.addChoice(
      "--precision", options.precision,
      {{"f32", F32},
       {"tf32", TF32},
       {"f16", F16},
       {"bf16", BF16},
       {"int8", Int8}},
      "What products round their operands to: f32 (the default), int8\n"
      "or bf16 on a CPU; tf32, f16 or bf16 on a GPU");
  flags.add("--calibration", options.calibration, "DIR",
            "For int8, take the ranges from samples in DIR/in0.npy, ...\n"
            "(default: find them in each run)");
  flags.addChoice("--weights", options.weights,
                  {{"f32", DType::F32},
                   {"f16", DType::F16},
                   {"bf16", DType::BF16},
                   {"int8", DType::I8}},
                  "Store large weights as f16, bf16 or int8");
  flags.addSwitch(
      "--fast-math", options.fastMath,
      "Allow results that are only accurate relative to a tensor's\n"
      "largest element");
  flags
      .add("-j,--jobs", options.jobs, "N",
           "Threads to compile on (default: all cores)")
      .between(1, maxThreads);
  flags.add("--dump-ir", options.dumpFolder, "DIR",
            "Write the IR after every phase to a folder");
  flags.addList("--disable-pass", options.disabledPasses, "NAME",
                "Skip an optimisation, to see what it gains");
}

Flag xlac::addModelFlags(FlagParser &flags, Options &options) {
  Flag model = flags.add(
      "MODEL", options.model, " ",
      "A SavedModel, a GraphDef, a MetaGraphDef, a file from jax.export, or "
      "MLIR that xlac wrote");
  addSelectionFlags(flags, options);
  addCompilerFlags(flags, options);
  return model;
}

void xlac::addReportFlags(FlagParser &flags, Options &options) {
  flags.add("--device", options.deviceName, "NAME|FILE",
            "The machine to compile and predict for: zen3, neoverse-n1,\n"
            "t4, a100, h100, host, or a device file");
  flags.add("--report", options.report, "FILE.html",
            "Write a page with the kernels, their times and the arena");
  flags.add("--dot", options.dot, "FILE",
            "Write the graph of kernels for Graphviz");
}

void xlac::addExecutorFlags(FlagParser &flags, Options &options) {
  flags.addChoice("--backend", options.executor,
                  {{"cpu", Executor::Cpu},
                   {"interpreter", Executor::Interpreter},
                   {"cuda", Executor::Cuda},
                   {"cuda-sim", Executor::CudaSimulator}},
                  "cpu (the default), interpreter, cuda or cuda-sim");
  addThreadsFlag(flags, options);
}

void xlac::addThreadsFlag(FlagParser &flags, Options &options) {
  flags.add("--threads", options.threads, "N", "Threads to run on (default: 1)")
      .between(1, maxThreads);
}

void xlac::addChosenSizeFlags(FlagParser &flags, Options &options) {
  flags.addList("--at", options.chosenSizes, "SIZE=N|FEED=SHAPE",
                "The value to take of a size that comes at run time");
  flags.add("--batch", options.batch, "N",
            "The same for the size on the feeds' first axis");
}
