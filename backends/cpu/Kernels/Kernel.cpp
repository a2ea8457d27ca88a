//===- Kernel.cpp - The function of a CPU kernel --------------------------===//

#include "xlac/Backends/Cpu/Kernel.h"

#include "Skeleton.h"

#include "xlac/Analysis/Contraction.h"
#include "xlac/Analysis/Groups.h"
#include "xlac/Analysis/Work.h"
#include "xlac/Backends/Common/LowerToLlvm.h"
#include "xlac/Dialect/Core/Visit.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// No task waits for another much longer than a chunk takes.
static constexpr int64_t cyclesPerChunk = 2500;
static constexpr int64_t maxChunks = 256;
/// A tiny group takes less time than calling it, but LLVM is slow on one huge
/// function.
static constexpr size_t maxInlinedRuns = 32;

void cpu::registerKernelDialects(DialectRegistry &registry) {
  registerEmitterDialects(registry);
}

static constexpr std::pair<llvm::StringLiteral, int64_t KernelInfo::*>
    infoAttributes[] = {{"xlac.units", &KernelInfo::units},
                        {"xlac.units_per_chunk", &KernelInfo::unitsPerChunk},
                        {"xlac.scratch_bytes", &KernelInfo::scratchBytes},
                        {"xlac.cycles", &KernelInfo::cycles}};

std::optional<KernelInfo> KernelInfo::of(Operation *function) {
  KernelInfo info;
  for (auto [name, field] : infoAttributes) {
    auto value = function->getAttrOfType<IntegerAttr>(name);
    if (!value)
      return std::nullopt;
    info.*field = value.getInt();
  }
  return info;
}

void KernelInfo::attachTo(Operation *function) const {
  Builder b(function->getContext());
  for (auto [name, field] : infoAttributes)
    function->setAttr(name, b.getI64IntegerAttr(this->*field));
}

// Each hero has one overload, which emits the loops of its kernel.

static void emitAround(Task &task, ConcatOp) { emitConcatKernel(task); }
static void emitAround(Task &task, SpreadOp) { emitRelayoutKernel(task); }
static void emitAround(Task &task, CompactOp) { emitRelayoutKernel(task); }
static void emitAround(Task &task, ReduceOp) { emitReductionKernel(task); }
static void emitAround(Task &task, ScanOp op) { emitScanKernel(task, op); }
static void emitAround(Task &task, ScatterOp op) {
  emitScatterKernel(task, op);
}
static void emitAround(Task &task, FourierOp op) {
  emitFourierKernel(task, op);
}
static void emitAround(Task &task, SortOp) { emitSortKernel(task); }
static void emitAround(Task &task, TextOp op) { emitTextKernel(task, op); }
static void emitAround(Task &task, WindowOp) { emitWindowKernel(task); }
static void emitAround(Task &task, DotOp) { emitContractionKernel(task); }

static void emitAround(Task &task, ConvOp op) {
  if (op.getFusionKind() == FusionKind::Window)
    return emitWindowKernel(task);
  if (op.getFusionKind() == FusionKind::Winograd)
    return emitWinogradKernel(task);
  emitContractionKernel(task);
}

static void emitSkeleton(Task &task) {
  FusionOp fusion = task.elements.getFusion();
  FusionKind kind = fusion.getKind();
  if (kind == FusionKind::Multi || kind == FusionKind::Attention)
    llvm::report_fatal_error("a CPU has no kernel of kind " +
                             stringifyEnum(kind));
  if (kind == FusionKind::Loop)
    return emitLoopKernel(task);
  visitOp<HeroOpInterface>(getHero(fusion),
                           [&](auto hero) { emitAround(task, hero); });
}

static int64_t estimateKernelCycles(Operation *op, TargetAttr target) {
  Work work = getWork(op);
  return work.flops / (4 * target.getLanes(DType::F32)) +
         work.bytes / target.getVectorBytes();
}

/// Appends a function that takes a call and `integers` more arguments.
static LLVM::LLVMFuncOp addFunction(ModuleOp module, const Twine &name,
                                    size_t integers) {
  auto b = OpBuilder::atBlockEnd(module.getBody());
  SmallVector<Type> types(1 + integers, b.getI64Type());
  types.front() = LLVM::LLVMPointerType::get(b.getContext());
  return LLVM::LLVMFuncOp::create(
      b, b.getUnknownLoc(), name.str(),
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(b.getContext()),
                                  types));
}

/// Fills `function` with the code for the groups of `run`. A fourth argument,
/// if it has one, is the number of the group.
static KernelInfo emitBody(const GroupRun &run, LLVM::LLVMFuncOp function,
                           TargetAttr target) {
  KernelBuilder b(function.getLoc(), /*indexBits=*/64);
  if (target.has(Instructions::ConvertF16))
    b.useF16Conversions();
  b.setInsertionPointToEnd(function.addEntryBlock(b));
  Value call = function.getArgument(0);
  Index group =
      function.getNumArguments() > 3
          ? b.bind(function.getArgument(3), Interval::below(run.count))
          : 0;

  auto getPointer = [&](const Index &operand) {
    return b.call("xlac_operand", call.getType(),
                  {call, b.materialize(operand)});
  };
  Values pointers;
  for (auto [first, count] : {std::pair(run.firstInput, run.inputs),
                              std::pair(run.firstResult, run.results)})
    for (int64_t buffer = 0; buffer < count; ++buffer)
      pointers.push_back(getPointer(group * count + first + buffer));
  ElementEmitter elements(
      b, run.fusion, pointers, /*alignment=*/0, [&](int32_t check) {
        Value ordinal =
            b.materialize(group * run.checks + run.firstCheck + check);
        b.call("xlac_fail", nullptr,
               {call,
                b.resizeInteger(ordinal, b.getI32Type(), /*isSigned=*/true)});
      });

  Task task(elements, target, call, function.getArgument(1),
            function.getArgument(2));
  int64_t bytes = getWork(run.fusion).bytes;
  if (bytes <= target.getL1Bytes() / 2 &&
      run.count * bytes > target.getL2Bytes() / 2) {
    Index next = b.min(group + 1, run.count - 1);
    for (BlockArgument input : elements.getFusion().getBody()->getArguments())
      task.nextInputs.push_back({getPointer(next * run.inputs + run.firstInput +
                                            input.getArgNumber()),
                                 getDType(input), getNumElements(input)});
  }
  emitSkeleton(task);
  task.finishStreaming();
  LLVM::ReturnOp::create(b, ValueRange());
  task.eraseTrials();
  return {task.getUnits(), 1, task.getScratchBytes()};
}

/// A unit of a parallel kernel is a small group, or a piece of a large one, so
/// that units are alike whatever the sizes of the groups.
static KernelInfo emitParallel(Operation *kernel, LLVM::LLVMFuncOp function,
                               TargetAttr target) {
  auto module = function->getParentOfType<ModuleOp>();
  KernelBuilder b(function.getLoc(), /*indexBits=*/64);
  b.setInsertionPointToEnd(function.addEntryBlock(b));
  IndexSpace &space = b.getSpace();

  KernelInfo info = {0, 1, 0};
  auto runs = getGroupRuns(kernel);
  for (const GroupRun &run : runs) {
    LLVM::LLVMFuncOp callee =
        addFunction(module, function.getName() + "." + Twine(info.units), 3);
    callee.setAlwaysInline(runs.size() <= maxInlinedRuns);
    KernelInfo body = emitBody(run, callee, target);
    EvenSplit pieces(body.units,
                     llvm::divideCeilSigned(
                         body.units, estimateKernelCycles(run.fusion, target) /
                                             KernelInfo::leastSharedCycles +
                                         1));
    int64_t count = run.count * pieces.count;
    forEachUnitOf(
        b, function.getArgument(1), function.getArgument(2), info.units, count,
        [&](const Index &unit) {
          Index begin = space.modulo(unit, pieces.count) * pieces.size;
          LLVM::CallOp::create(
              b, callee,
              ValueRange{function.getArgument(0), b.materialize(begin),
                         b.materialize(begin + pieces.size),
                         b.materialize(space.divide(unit, pieces.count))});
        });
    info.units += count;
    info.scratchBytes = std::max(info.scratchBytes, body.scratchBytes);
  }
  LLVM::ReturnOp::create(b, ValueRange());
  return info;
}

KernelInfo cpu::emitKernel(Operation *kernel, StringRef name, TargetAttr target,
                           ModuleOp module) {
  loadEmitterDialects(*module.getContext());
  LLVM::LLVMFuncOp function = addFunction(module, name, 2);
  KernelInfo info =
      isa<ParallelOp>(kernel)
          ? emitParallel(kernel, function, target)
          : emitBody(getGroupRuns(kernel).front(), function, target);
  int64_t cycles = info.cycles = estimateKernelCycles(kernel, target);
  bool isShared =
      cycles >= KernelInfo::leastSharedCycles && !isSequential(kernel);
  info.unitsPerChunk = llvm::divideCeilSigned(
      info.units, isShared ? std::min(cycles / cyclesPerChunk, maxChunks) : 1);
  info.attachTo(function);
  return info;
}
