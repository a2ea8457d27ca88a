//===- FlagParser.cpp - The command line, parsed --------------------------===//
//
// CLI11 is slow to compile and throws exceptions, so it stays in this file.
//
//===----------------------------------------------------------------------===//

#include "xlac/Driver/Options.h"
#include "xlac/Driver/Pipeline/Compilation.h"
#include "xlac/Support/Error.h"
#include "xlac/Version.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

#include <CLI/CLI.hpp>

using namespace xlac;

static constexpr const char *compileFooter =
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
  xlac graph.pb --checkpoint train/model.ckpt-1000 -o model.o
  xlac model.pb --feed image=8x224x224x3 --fetch logits -o resnet.so
  xlac model.pb --feed x=1..256x32 --cache-dir ~/.cache/models -o model.o
  xlac model.pb --const is_training=false --cpu x86-64-v3 -o model.o
  xlac model.pb --triple aarch64-linux-gnu -o model.o
  xlac model.pb --target cuda --gpu sm_90 -o model.o
  xlac model.pb --partition -o model.o
  xlac model.pb --stop-after fuse -o fused.mlir && xlac fused.mlir -o model.s)";

static constexpr const char *costFooter = R"(Examples:
  xlac cost --calibrate
  xlac cost model.pb --threads 4 --report model.html
  xlac cost model.pb --feed image=8x224x224x3 --device a100 --json)";

static constexpr const char *runFooter = R"(Examples:
  xlac run model.pb --feed image=cat.npy --out-dir results
  xlac run model.pb --feed image=cat.npy --fetch pool --backend interpreter)";

static constexpr const char *verifyFooter = R"(Examples:
  xlac verify model.pb
  xlac verify model.pb --feed image=cat.npy --threads 4)";

static constexpr const char *benchFooter = R"(Examples:
  xlac bench model.pb --profile
  xlac bench model.pb --feed image=8x224x224x3 --threads 4 --json)";

static constexpr const char *inspectFooter = R"(Examples:
  xlac inspect saved_model/
  xlac inspect model.pb --fetch logits --json)";

/// An option that takes one value each time that it is given.
static void addList(CLI::App &app, const std::string &name,
                    std::vector<std::string> &values, const std::string &type,
                    const std::string &help) {
  app.add_option(name, values, help)
      ->allow_extra_args(false)
      ->option_text(type);
}

static void addModelOptions(CLI::App &app, Options &options) {
  app.add_option(
         "MODEL", options.model,
         "A SavedModel, a GraphDef, a MetaGraphDef, or MLIR that xlac wrote")
      ->required()
      ->option_text(" ");
  addList(app, "--feed", options.feeds, "NAME[=SHAPE|=FILE.npy]",
          "An input, in order; SHAPE is like 1x224x224x3, 8xi32 or scalar,\n"
          "or 1..64x3 for a batch size that is given at run time\n"
          "(default: the signature's inputs, or the placeholders needed)");
  addList(app, "--fetch", options.fetches, "NAME",
          "An output, in order; ^node only runs a node\n"
          "(default: the signature's outputs, or the unconsumed nodes)");
  addList(app, "--const", options.constants, "NAME=VALUE|=FILE.npy",
          "Fix a tensor at compile time");
  app.add_option("--signature", options.signature,
                 "A SavedModel's signature (default: serving_default)")
      ->option_text("KEY");
  app.add_option("--function", options.function,
                 "Take a function of the graph's library as the model")
      ->option_text("NAME");
  app.add_option("--tags", options.tags,
                 "The tags of a SavedModel's graph (default: serve)")
      ->option_text("A,B");
  app.add_option("--checkpoint", options.checkpoint,
                 "Read the variables from PREFIX.index and PREFIX.data-*,\n"
                 "or from a training folder or a SavedModel")
      ->option_text("PREFIX|DIR");
  app.add_flag("--initialize-variables", options.initializesVariables,
               "Give a variable with no saved value that of its initialiser");
  app.add_option("--cpu", options.cpu,
                 "The CPU to compile for, as LLVM names it (default: this one)")
      ->option_text("NAME");
  app.add_option(
         "--features", options.features,
         "Add to or take from that CPU's features, as in +avx2,-avx512f")
      ->option_text("LIST");
  app.add_option("--gpu", options.gpu,
                 "The oldest GPU to run on, sm_75 to sm_90 (default: sm_80)")
      ->option_text("NAME");
  app.add_option_function<std::string>(
         "--precision",
         [&options](const std::string &name) {
           using enum cuda::Precision;
           options.precision = llvm::StringSwitch<cuda::Precision>(name)
                                   .Case("tf32", TF32)
                                   .Case("f16", F16)
                                   .Case("bf16", BF16)
                                   .Default(F32);
         },
         "For products on a GPU: f32 (the default), tf32, f16 or bf16")
      ->check(CLI::IsMember({"f32", "tf32", "f16", "bf16"}))
      ->option_text("NAME");
  app.add_flag("--fast-math", options.fastMath,
               "Allow results that are only accurate relative to a tensor's\n"
               "largest element");
  app.add_option("-j,--jobs", options.jobs,
                 "Threads to compile on (default: all cores)")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
  app.add_option("--dump-ir", options.dumpFolder,
                 "Write the IR after every phase to a folder")
      ->option_text("DIR");
  addList(app, "--disable-pass", options.disabledPasses, "NAME",
          "Skip an optimisation, to see what it gains");
}

static void addReportOptions(CLI::App &app, Options &options) {
  app.add_option("--device", options.deviceName,
                 "The machine to compile and predict for: zen3, neoverse-n1,\n"
                 "t4, a100, h100, host, or a device file")
      ->option_text("NAME|FILE");
  app.add_option("--report", options.report,
                 "Write a page with the kernels, their times and the arena")
      ->option_text("FILE.html");
  app.add_option("--dot", options.dot,
                 "Write the graph of kernels for Graphviz")
      ->option_text("FILE");
}

static void addThreadsOption(CLI::App &app, Options &options) {
  app.add_option("--threads", options.threads, "Threads to run on (default: 1)")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
}

static void addSeedOption(CLI::App &app, Options &options,
                          const std::string &help) {
  app.add_option_function<uint64_t>(
         "--seed",
         [&options](uint64_t seed) { options.modelSeed = options.seed = seed; },
         help)
      ->check([](const std::string &text) -> std::string {
        // CLI11 would wrap a negative number around.
        uint64_t seed = 0;
        if (StringRef(text).getAsInteger(0, seed))
          return "expected a whole number from 0 to 2^64 - 1";
        return "";
      })
      ->option_text("N");
}

static void addBatchOption(CLI::App &app, Options &options) {
  app.add_option("--batch", options.batch,
                 "The size to take of a --feed's range (default: the most)")
      ->check(CLI::PositiveNumber)
      ->option_text("N");
}

static void addCostOptions(CLI::App &app, Options &options) {
  app.description("Predicts the time and memory of a run, without running it.");
  app.footer(costFooter);
  CLI::Option *model = app.get_option("MODEL")->required(false);
  addThreadsOption(app, options);
  addReportOptions(app, options);
  addList(app, "--shape", options.shapes, "NAME=SHAPE",
          "The shape of the output of an op that is not compiled");
  app.add_option("--cost-graph", options.costGraph,
                 "Write the result as TensorFlow's CostGraphDef")
      ->option_text("FILE");
  app.add_flag("--json", options.json, "Print JSON");
  app.add_flag("--calibrate", options.calibrate,
               "Measure this machine, and keep it as the default device")
      ->excludes(model, "--device", "--cpu", "--gpu", "--report", "--dot",
                 "--cost-graph")
      ->option_text(" ");
}

static void addCompileOptions(CLI::App &app, Options &options) {
  app.description("Compiles a TensorFlow graph ahead of time.");
  app.footer(compileFooter);
  app.add_option("-o,--output", options.output,
                 "What to write: .o or .so (with a .h), .s, .ll, .mlir,\n"
                 "or .ptx (with a .json launch plan)")
      ->option_text("OUT");
  app.add_option("--target", options.target, "cpu (the default) or cuda")
      ->check(CLI::IsMember({"cpu", "cuda"}))
      ->option_text("NAME");
  app.add_option("--triple", options.triple,
                 "Compile for another machine, by default for its baseline CPU")
      ->option_text("TRIPLE");
  app.add_option("--name", options.name,
                 "The prefix of every symbol (default: from OUT)")
      ->option_text("PREFIX");
  addSeedOption(app, options,
                "The seed of random ops if the program gives none\n"
                "(default: each start takes one from the system)");
  app.add_option("--depfile", options.depfile,
                 "Write the files that were read as a Make rule")
      ->option_text("FILE");
  app.add_option("--cache-dir", options.cacheFolder,
                 "Keep results in a folder, and take them from there")
      ->option_text("DIR");
  app.add_option("--stop-after", options.stopAfter,
                 "Write MLIR after one of: " + listPhases())
      ->option_text("PHASE");
  addReportOptions(app, options);
  CLI::Option *partition =
      app.add_flag("--partition", options.partition,
                   "Compile what can be, and write the rest for TensorFlow:\n"
                   "a graph (.tf.pb) and a kernel library (.tf.so)");
  addList(app, "--shape", options.shapes, "NAME=SHAPE",
          "With --partition, the shape of a tensor that is not compiled");
  app.get_option("--shape")->needs(partition);
  app.add_option("--min-cluster-size", options.minClusterSize,
                 "With --partition, the fewest nodes in a part (default: 1)")
      ->check(CLI::PositiveNumber)
      ->needs(partition)
      ->option_text("N");
}

static void addBackendOptions(CLI::App &app, Options &options) {
  app.add_option_function<std::string>(
         "--backend",
         [&options](const std::string &name) {
           options.backend = llvm::StringSwitch<Backend>(name)
                                 .Case("interpreter", Backend::Interpreter)
                                 .Case("cuda", Backend::Cuda)
                                 .Case("cuda-sim", Backend::CudaSimulator)
                                 .Default(Backend::Cpu);
         },
         "cpu (the default), interpreter, cuda or cuda-sim")
      ->check(CLI::IsMember({"cpu", "interpreter", "cuda", "cuda-sim"}))
      ->option_text("NAME");
  addThreadsOption(app, options);
}

static void addRunOptions(CLI::App &app, Options &options) {
  app.description("Runs a model once, on inputs from .npy files.");
  app.footer(runFooter);
  addBackendOptions(app, options);
  addSeedOption(app, options,
                "Make random ops repeatable (default: a seed from the system)");
  app.add_option("--out-dir", options.outputFolder,
                 "Write out0.npy, out1.npy, ... here (default: print them)")
      ->option_text("DIR");
  app.add_flag("--bounds", options.bounds,
               "With the interpreter, also give the error that verify allows\n"
               "each element, as bound0.npy, bound1.npy, ...");
}

static void addVerifyOptions(CLI::App &app, Options &options) {
  app.description("Compares a back end with the interpreter, on given or "
                  "random inputs.");
  app.footer(verifyFooter);
  addBackendOptions(app, options);
  addBatchOption(app, options);
  // Both sides must draw the same numbers.
  options.modelSeed = options.seed;
  addSeedOption(app, options, "For random inputs and random ops (default: 0)");
  app.add_option("--tolerance", options.tolerance,
                 "The error allowed, relative to an output's largest element\n"
                 "(default: each element has a bound of its own)")
      ->check(CLI::Range(0.0, 1.0))
      ->option_text("X");
}

static void addBenchOptions(CLI::App &app, Options &options) {
  app.description("Measures the time of a run, on given or random inputs.");
  app.footer(benchFooter);
  addBackendOptions(app, options);
  addBatchOption(app, options);
  addSeedOption(app, options, "For random inputs and random ops");
  app.add_option("--seconds", options.seconds,
                 "How long to measure (default: 1)")
      ->check(CLI::Range(0.0, 86400.0))
      ->option_text("X");
  addReportOptions(app, options);
  app.add_flag("--profile", options.profile, "Also measure each kernel");
  app.add_flag("--json", options.json, "Print JSON");
}

static void addInspectOptions(CLI::App &app, Options &options) {
  app.description("Shows what a model holds, and what of it can be compiled.");
  app.footer(inspectFooter);
  app.add_option("--min-cluster-size", options.minClusterSize,
                 "Leave out clusters of fewer nodes (default: 1)")
      ->check(CLI::PositiveNumber)
      ->option_text("N");
  app.add_flag("--json", options.json, "Print JSON");
}

bool Options::isForCuda() const {
  return target == "cuda" || StringRef(output).ends_with(".ptx") ||
         backend == Backend::Cuda || backend == Backend::CudaSimulator;
}

Expected<Options> xlac::parseCommandLine(int argc, char **argv) {
  ArrayRef<char *> words(argv, argc);
  if (llvm::sys::path::filename(words.consume_front()) == "tfcompile")
    return parseTfcompileFlags(words);
  if (!words.empty() && words.front() == StringRef("tfcompile"))
    return parseTfcompileFlags(words.drop_front());
  if (!words.empty() && words.front() == StringRef("aot_compile_cpu"))
    return parseAotCompileFlags(words.drop_front());

  // Compiling has no word of its own, and CLI11's subcommands do not mix with a
  // positional argument beside them, so each command is a whole application.
  Options options;
  options.command = llvm::StringSwitch<Command>(argc > 1 ? argv[1] : "")
                        .Case("cost", Command::Cost)
                        .Case("run", Command::Run)
                        .Case("verify", Command::Verify)
                        .Case("bench", Command::Bench)
                        .Case("inspect", Command::Inspect)
                        .Default(Command::Compile);
  std::string name = "xlac";
  if (options.command != Command::Compile) {
    name = name + " " + argv[1];
    --argc;
    ++argv;
  }

  CLI::App app("", name);
  app.set_version_flag("--version",
                       "xlac " XLAC_VERSION " (LLVM " LLVM_VERSION_STRING ")");
  addModelOptions(app, options);
  if (options.command == Command::Run)
    addRunOptions(app, options);
  else if (options.command == Command::Cost)
    addCostOptions(app, options);
  else if (options.command == Command::Verify)
    addVerifyOptions(app, options);
  else if (options.command == Command::Bench)
    addBenchOptions(app, options);
  else if (options.command == Command::Inspect)
    addInspectOptions(app, options);
  else
    addCompileOptions(app, options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    llvm::outs() << text.str();
    options.command = Command::None;
  } catch (const CLI::ParseError &error) {
    return usageError(Twine(error.what()) + "; see '" + name + " --help'");
  }
  return options;
}
