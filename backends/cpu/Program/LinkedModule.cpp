//===- LinkedModule.cpp - Compiles a model for a CPU ----------------------===//

#include "LinkedModule.h"

#include "Entries.h"
#include "ProgramTables.h"
#include "Runtime.h"
#include "Shards.h"

#include "xlac/Backends/Common/Dump.h"
#include "xlac/Backends/Common/Header.h"
#include "xlac/Backends/Common/Optimize.h"
#include "xlac/Backends/Common/Output.h"

using namespace xlac;
using namespace xlac::cpu;

Expected<LinkedModule> LinkedModule::create(const Program &program,
                                            const CompileOptions &given,
                                            Format format,
                                            ArrayRef<StringRef> extraExports) {
  CompileOptions options = given;
  options.machine = withoutIdleFeatures(given.machine, program);
  Shards shards(program, options);
  if (Error error = shards.emit())
    return error;

  LinkedModule result;
  result.maxTasks = getMaxTasks(shards.getKernels());
  result.machine = createTargetMachine(options.machine);
  result.context = std::make_unique<llvm::LLVMContext>();
  result.code = std::make_unique<llvm::Module>(options.name, *result.context);
  llvm::Module &code = *result.code;
  llvm::TargetMachine &machine = *result.machine;
  code.setTargetTriple(machine.getTargetTriple());
  code.setDataLayout(machine.createDataLayout());

  bool hasFloatArithmetic = shards.hasFloatArithmetic();
  std::string log;
  if (Error error = format != Format::LlvmIr && shards.areWorthSharing()
                        ? shards.assembleInto(code, log)
                        : shards.linkInto(code))
    return error;
  defineProgramTables(code, program, shards.getKernels(), hasFloatArithmetic,
                      getRequiredFeatures(*machine.getMCSubtargetInfo()),
                      options);
  if (Error error = linkRuntime(code, options.machine, /*onlyNeeded=*/false))
    return error;
  // The constants may get a placeholder as their value, and even the code
  // generator would read a short copy from that.
  code.getNamedGlobal("xlac_constants")->setExternallyInitialized(true);
  exportInterface(code, options.name, extraExports,
                  defineSignatureFunctions(code, program));
  if (Error error = optimize(code, machine))
    return error;
  if (Error error =
          dump(options.dumpFolder, "kernels.ll", [&](llvm::raw_ostream &os) {
            if (log.empty())
              os << code;
            os << log;
          }))
    return error;
  return result;
}

void cpu::registerBackendDialects(mlir::DialectRegistry &registry) {
  registerKernelDialects(registry);
}

Error cpu::compile(const Program &program, const CompileOptions &options,
                   Format format, llvm::raw_pwrite_stream &code,
                   llvm::raw_ostream &header) {
  Expected<LinkedModule> linked =
      LinkedModule::create(program, options, format);
  if (!linked)
    return linked.takeError();
  SmallVector<StringRef> flags;
  if (program.hasExternalWeights)
    flags.push_back("EXTERNAL_WEIGHTS");
  writeHeader(program, options.name,
              options.machine.cpu + " on " + options.machine.triple, header,
              flags);
  writeRunnerClass(program, options.name, header);
  return writeCode(*linked->code, *linked->machine, program, format, code);
}

Error cpu::writeEmptyObject(const Machine &machine,
                            llvm::raw_pwrite_stream &os) {
  std::unique_ptr<llvm::TargetMachine> generator = createTargetMachine(machine);
  llvm::LLVMContext context;
  llvm::Module module("", context);
  module.setTargetTriple(generator->getTargetTriple());
  module.setDataLayout(generator->createDataLayout());
  protectObject(module);
  return generateCode(module, *generator, llvm::CodeGenFileType::ObjectFile,
                      os);
}
