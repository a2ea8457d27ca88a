//===- Outlining.cpp - Kernels as functions -------------------------------===//

#include "xlac/Backends/Common/Outlining.h"

#include "xlac/Backends/Common/Passes.h"
#include "xlac/Backends/Common/Program.h"
#include "xlac/Dialect/Core/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace xlac {
#define GEN_PASS_DEF_OUTLINEKERNELS
#include "xlac/Backends/Common/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

std::string xlac::getKernelName(size_t index) {
  return "kernel" + std::to_string(index);
}

static func::FuncOp outline(Operation *kernel, StringRef name) {
  OpBuilder b(kernel->getContext());
  auto function = func::FuncOp::create(
      kernel->getLoc(), name,
      b.getFunctionType(kernel->getOperandTypes(), kernel->getResultTypes()));
  b.setInsertionPointToEnd(function.addEntryBlock());
  // The mapping keeps the copy from using the original's operands even for a
  // moment. It has only one argument for an operand that occurs twice.
  IRMapping mapping;
  mapping.map(kernel->getOperands(), function.getArguments());
  Operation *copy = b.clone(*kernel, mapping);
  copy->setOperands(function.getArguments());
  func::ReturnOp::create(b, kernel->getLoc(), copy->getResults());
  return function;
}

OwningOpRef<ModuleOp> xlac::outlineKernels(MLIRContext &context,
                                           ArrayRef<Operation *> kernels,
                                           size_t firstIndex) {
  ModuleOp module = ModuleOp::create(UnknownLoc::get(&context));
  if (!kernels.empty())
    module->setDiscardableAttrs(kernels.front()
                                    ->getParentOfType<ModuleOp>()
                                    ->getDiscardableAttrDictionary());
  for (auto [index, kernel] : llvm::enumerate(kernels))
    module.push_back(outline(kernel, getKernelName(firstIndex + index)));
  return module;
}

/// Null if `function` has more than a kernel and a return.
static Operation *getOutlinedKernel(func::FuncOp function) {
  if (!function.getBody().hasOneBlock() ||
      !llvm::hasSingleElement(function.front().without_terminator()))
    return nullptr;
  Operation *op = &function.front().front();
  return isa<core::FusionOp, core::ParallelOp>(op) ? op : nullptr;
}

LogicalResult
xlac::replaceOutlinedKernels(ModuleOp module, StringRef backend,
                             function_ref<void(Operation *, StringRef)> emit) {
  if (auto own = module->getAttrOfType<StringAttr>(core::backendAttrName);
      own && own != backend)
    return emitError(module.getLoc())
           << "the kernels were formed for the back end " << own
           << "; write the module again with --target " << backend;
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    Operation *kernel = getOutlinedKernel(function);
    if (!kernel)
      return function.emitError(
          "expected a function of one kernel; run outline-kernels first");
    emit(kernel, function.getName());
    function.erase();
  }
  return success();
}

namespace {
struct OutlineKernels : xlac::impl::OutlineKernelsBase<OutlineKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    Expected<Program> program = Program::build(module);
    if (!program) {
      module.emitError(toString(program.takeError()));
      return signalPassFailure();
    }
    size_t runs = llvm::count_if(program->steps, [](const Step &step) {
      return step.kind == Step::Kind::Run;
    });
    numKernels += program->kernels.size();
    numDuplicates += runs - program->kernels.size();
    module.getBodyRegion().takeBody(
        outlineKernels(getContext(), program->kernels)->getBodyRegion());
  }
};
} // namespace
