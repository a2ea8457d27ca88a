//===- Products.cpp - The code that a compilation gives -------------------===//

#include "xlac/Driver/Pipeline/Products.h"

#include "Signatures.h"
#include "Variants.h"

#include "xlac/Backends/Common/WeightsFile.h"
#include "xlac/Backends/Cpu/Cpu.h"
#include "xlac/Backends/Interpreter/Interpreter.h"
#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Driver/Support/Progress.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace mlir;
using namespace xlac;

std::string xlac::makeIdentifier(StringRef text) {
  std::string identifier = text.str();
  std::ranges::replace_if(identifier, std::not_fn(llvm::isAlnum), '_');
  if (identifier.empty() || llvm::isDigit(identifier.front()))
    return "model_" + identifier;
  return identifier;
}

Error xlac::writeCode(Compilation &compilation, StringRef name, Format format,
                      llvm::raw_pwrite_stream &code, llvm::raw_ostream &header,
                      llvm::raw_ostream *weights) {
  if (Error error = compilation.runThrough(Phase::Import))
    return error;
  bool isSingle = compilation.getChosenSignatures().size() <= 1;
  if (isSingle)
    if (Error error = compilation.runThrough(lastPhase))
      return error;
  const CodeGenerator &generator = compilation.getGenerator();
  if (!generator.getCpuOptions()) {
    progress::set("compiling the kernels");
    return generator.compile(compilation.getModule(), name, format, code,
                             header);
  }
  SignatureSet signatures(compilation);
  Expected<Program> program =
      isSingle ? buildWithVariants(compilation) : signatures.build(name);
  if (!program)
    return program.takeError();
  if (weights)
    writeWeightsFile(*program, *weights);
  progress::set("compiling the kernels");
  cpu::CompileOptions settings = *generator.getCpuOptions();
  settings.name = name;
  return cpu::compile(*program, settings, format, code, header);
}

/// The interpreter has no model_init that would ask the system for a seed.
static void drawSeed(ModuleOp module) {
  core::VariableOp seed = core::findSeed(module);
  if (!seed || core::getFixedSeed(seed))
    return;
  std::random_device entropy;
  core::fixSeed(seed, std::uniform_int_distribution<uint64_t>()(entropy));
}

Expected<std::unique_ptr<Executable>>
xlac::loadModel(Compilation &compilation) {
  const Options &options = compilation.getOptions();
  bool isInterpreted = options.executor == Executor::Interpreter;
  bool isAsLegalized = isInterpreted && !options.narrowsNumbers();
  if (Error error =
          compilation.runThrough(isAsLegalized ? Phase::Legalize : lastPhase))
    return error;
  if (isInterpreted)
    drawSeed(compilation.getModule());
  if (isInterpreted || !compilation.getKeptGraph())
    return loadModule(compilation, compilation.getModule());
  Expected<Program> program = buildWithVariants(compilation);
  if (!program)
    return program.takeError();
  return cpu::load(std::move(*program),
                   *compilation.getGenerator().getCpuOptions(),
                   options.threads);
}

Expected<std::unique_ptr<Executable>> xlac::loadModule(Compilation &compilation,
                                                       ModuleOp module) {
  if (compilation.getOptions().executor == Executor::Interpreter)
    return createInterpreter(module);
  return compilation.getGenerator().load(module);
}
