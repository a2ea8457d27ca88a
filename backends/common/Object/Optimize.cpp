//===- Optimize.cpp - Prepares an LLVM module for emission ----------------===//

#include "xlac/Backends/Common/Optimize.h"

#include "xlac/Support/Error.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace xlac;

/// Tiled kernels run as fast after this as after O3, which takes twice as long.
static constexpr llvm::StringLiteral pipeline =
    // A call through a parameter is direct once its caller has been inlined.
    "always-inline,always-inline,"
    "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,loop-deletion,licm),instcombine<no-verify-fixpoint>,"
    "simplifycfg),"
    "globaldce";

Error xlac::linkBitcode(llvm::Module &module, StringRef bitcode,
                        bool onlyNeeded) {
  Expected<std::unique_ptr<llvm::Module>> other = llvm::parseBitcodeFile(
      llvm::MemoryBufferRef(bitcode, "bitcode"), module.getContext());
  if (!other)
    return internalError("cannot read our own bitcode: " +
                         toString(other.takeError()));
  // One build of the run-time code serves every system of an architecture.
  (*other)->setTargetTriple(module.getTargetTriple());
  (*other)->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(*other),
                                onlyNeeded ? llvm::Linker::LinkOnlyNeeded
                                           : llvm::Linker::None))
    return internalError("cannot link our own bitcode");
  return Error::success();
}

void xlac::exportInterface(llvm::Module &module, StringRef prefix,
                           ArrayRef<StringRef> extras,
                           ArrayRef<StringRef> signatures) {
  SmallVector<std::string> endings = {
      "workspace_bytes", "state_bytes", "init", "wait", "release", "error"};
  endings.append(extras.begin(), extras.end());
  for (StringRef ending : {"run", "describe"}) {
    if (signatures.empty())
      endings.emplace_back(ending);
    for (StringRef word : signatures)
      endings.push_back((word + "_" + ending).str());
  }
  // The new name of one may be the old name of another.
  SmallVector<llvm::Function *> exported;
  for (const std::string &ending : endings) {
    llvm::Function *function = module.getFunction("model_" + ending);
    assert(function && "the run-time code defines the whole interface");
    exported.push_back(function);
  }
  for (auto [function, ending] : llvm::zip_equal(exported, endings)) {
    std::string name = (prefix + "_" + ending).str();
    if (llvm::GlobalValue *other = module.getNamedValue(name))
      other->setName(name + ".local");
    function->setName(name);
  }
  llvm::internalizeModule(module, [&](const llvm::GlobalValue &value) {
    return llvm::is_contained(exported, &value);
  });
}

Error xlac::optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  std::string faults;
  llvm::raw_string_ostream os(faults);
  if (llvm::verifyModule(module, &os))
    return internalError("the generated LLVM IR is invalid: " + faults);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager calls;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(calls);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, calls, modules);

  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
  return Error::success();
}

void xlac::protectFunctions(llvm::Module &module) {
  const llvm::Triple &triple = module.getTargetTriple();
  if (!triple.isOSBinFormatELF())
    return;
  if (triple.isX86())
    for (StringRef flag : {"cf-protection-branch", "cf-protection-return"})
      module.setModuleFlag(llvm::Module::Min, flag, 1);
  if (!triple.isAArch64())
    return;
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("branch-target-enforcement");
    function.addFnAttr("sign-return-address", "non-leaf");
  }
}

/// GNU_PROPERTY_AARCH64_FEATURE_1_AND, with the bits of BTI, PAC and GCS. The
/// module flags that make LLVM write this also make it write directives that
/// most releases of the GNU assembler do not know.
static constexpr llvm::StringLiteral aarch64Note = R"(
.pushsection .note.gnu.property, "a", %note
.p2align 3
.word 4, 16, 5
.asciz "GNU"
.word 0xc0000000, 4, 7, 0
.popsection
)";

void xlac::protectObject(llvm::Module &module) {
  protectFunctions(module);
  // For x86-64, the flags that ask for landing pads bring the note.
  const llvm::Triple &triple = module.getTargetTriple();
  if (triple.isAArch64() && triple.isOSBinFormatELF())
    module.appendModuleInlineAsm(aarch64Note);
}
