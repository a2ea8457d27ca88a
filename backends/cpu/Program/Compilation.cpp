//===- Compilation.cpp - Compiles a model for a CPU -----------------------===//

#include "Compilation.h"

#include "ProgramTables.h"

#include "xlac/Backends/Common/Dump.h"
#include "xlac/Backends/Common/Header.h"
#include "xlac/Backends/Common/Optimize.h"
#include "xlac/Backends/Common/Output.h"
#include "xlac/Backends/Common/Target.h"

using namespace xlac;
using namespace xlac::cpu;

alignas(4) static constexpr char x86Runtime[] = {
#include "xlac/Embedded/Runtime.x86_64.bc.inc"
};
alignas(4) static constexpr char aarch64Runtime[] = {
#include "xlac/Embedded/Runtime.aarch64.bc.inc"
};

static StringRef getRuntime(const llvm::Triple &triple) {
  return triple.isX86() ? StringRef(x86Runtime, sizeof(x86Runtime))
                        : StringRef(aarch64Runtime, sizeof(aarch64Runtime));
}

/// Emits each distinct kernel of `program`, and appends to `infos` for each.
static Expected<std::unique_ptr<llvm::Module>>
emitKernels(const Program &program, const CompileOptions &options,
            mlir::MLIRContext &mlirContext, llvm::LLVMContext &llvmContext,
            std::vector<KernelInfo> &infos) {
  mlir::DialectRegistry registry;
  registerKernelDialects(registry);
  mlirContext.appendDialectRegistry(registry);
  mlirContext.loadAllAvailableDialects();

  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&mlirContext));
  for (auto [index, kernel] : llvm::enumerate(program.kernels))
    infos.push_back(emitKernel(kernel, getKernelName(index),
                               options.machine.description, *module));
  if (Error error = dump(options.dumpFolder, "kernels.mlir",
                         [&](llvm::raw_ostream &os) { module->print(os); }))
    return error;
  return lowerKernels(*module, llvmContext);
}

/// Lets the functions of `module` use all that `machine` has.
static void setFunctionAttributes(llvm::Module &module,
                                  const Machine &machine) {
  std::string vectorBits = std::to_string(8 * machine.description.vectorBytes);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    // Profilers and debuggers walk the stack by these tables.
    function.setUWTableKind(llvm::UWTableKind::Default);
    function.addFnAttr("target-cpu", machine.cpu);
    if (!machine.features.empty())
      function.addFnAttr("target-features", machine.features);
    // Left alone, LLVM splits 512-bit vectors in two on most Intel CPUs.
    function.addFnAttr("prefer-vector-width", vectorBits);
    function.addFnAttr("min-legal-vector-width", vectorBits);
  }
}

Expected<Compilation> Compilation::create(mlir::ModuleOp module,
                                          const CompileOptions &options,
                                          ArrayRef<StringRef> extraExports) {
  Compilation result;
  if (Error error = Program::build(module).moveInto(result.program))
    return error;
  result.machine =
      createTargetMachine(llvm::Triple(options.machine.triple),
                          options.machine.cpu, options.machine.features);
  result.context = std::make_unique<llvm::LLVMContext>();

  std::vector<KernelInfo> kernels;
  if (Error error = emitKernels(result.program, options, *module.getContext(),
                                *result.context, kernels)
                        .moveInto(result.code))
    return error;
  result.maxTasks = getMaxTasks(kernels);

  llvm::Module &code = *result.code;
  llvm::TargetMachine &machine = *result.machine;
  code.setModuleIdentifier(options.name);
  code.setSourceFileName(options.name);
  code.setTargetTriple(machine.getTargetTriple());
  code.setDataLayout(machine.createDataLayout());
  defineProgramTables(code, result.program, kernels,
                      getRequiredFeatures(*machine.getMCSubtargetInfo()),
                      options);
  setFunctionAttributes(code, options.machine);
  if (Error error = linkRuntime(code, getRuntime(machine.getTargetTriple())))
    return error;
  exportInterface(code, options.name, extraExports);
  if (Error error = optimize(code, machine))
    return error;
  if (Error error =
          dump(options.dumpFolder, "kernels.ll",
               [&](llvm::raw_ostream &os) { code.print(os, nullptr); }))
    return error;
  return result;
}

void cpu::registerBackendDialects(mlir::DialectRegistry &registry) {
  registerKernelDialects(registry);
}

Error cpu::compile(mlir::ModuleOp module, const CompileOptions &options,
                   Format format, llvm::raw_pwrite_stream &code,
                   llvm::raw_ostream &header) {
  Expected<Compilation> compilation = Compilation::create(module, options);
  if (!compilation)
    return compilation.takeError();
  const Program &program = compilation->program;
  writeHeader(program, options.name,
              options.machine.cpu + " on " + options.machine.triple, header);
  return writeCode(*compilation->code, *compilation->machine, program, format,
                   code);
}
