//===- Kernel.cpp - The function of a GPU kernel --------------------------===//
//
// Each run of equal groups gets a body, a function of the group's number and of
// the block's number within the group:
//
//     void body(call, int32_t group, int32_t block, shared void *memory)
//
// Once the bodies are written, and so their needs known, the kernel's function
// deals out the blocks to them. They are all inlined into it.
//
//===----------------------------------------------------------------------===//

#include "xlac/Backends/Cuda/Kernel.h"

#include "Grid.h"

#include "xlac/Analysis/Groups.h"
#include "xlac/Backends/Common/LowerToLlvm.h"
#include "xlac/Dialect/Core/Visit.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;

static constexpr unsigned globalSpace = 1, sharedSpace = 3;

namespace {
struct Body {
  LLVM::LLVMFuncOp function;
  int64_t groups;
  /// Of each group.
  KernelInfo needs;
};
} // namespace

void cuda::registerKernelDialects(DialectRegistry &registry) {
  registerEmitterDialects(registry);
  Nvvm::registerDialect(registry);
}

static constexpr std::pair<llvm::StringLiteral, int64_t KernelInfo::*>
    infoAttributes[] = {{"xlac.blocks", &KernelInfo::blocks},
                        {"xlac.threads", &KernelInfo::threads},
                        {"xlac.shared_bytes", &KernelInfo::sharedBytes}};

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

static void emitAround(Grid &grid, ConcatOp) { emitConcatKernel(grid); }
static void emitAround(Grid &grid, SpreadOp) { emitRelayoutKernel(grid); }
static void emitAround(Grid &grid, CompactOp) { emitRelayoutKernel(grid); }
static void emitAround(Grid &grid, ReduceOp) { emitReductionKernel(grid); }
static void emitAround(Grid &grid, ScanOp) { emitScanKernel(grid); }
static void emitAround(Grid &grid, ScatterOp) { emitScatterKernel(grid); }
static void emitAround(Grid &grid, SortOp) { emitSortKernel(grid); }
static void emitAround(Grid &grid, WindowOp) { emitWindowKernel(grid); }
static void emitAround(Grid &grid, DotOp) { emitContractionKernel(grid); }

static void emitAround(Grid &, TextOp) {
  llvm::report_fatal_error("a GPU has no kernel for text");
}

static void emitAround(Grid &, FourierOp) {
  llvm::report_fatal_error("expand-fourier has left a core.fourier");
}

static void emitAround(Grid &grid, ConvOp op) {
  if (op.getFusionKind() == FusionKind::Window)
    return emitWindowKernel(grid);
  emitContractionKernel(grid);
}

static void emitSkeleton(Grid &grid) {
  FusionOp fusion = grid.elements.getFusion();
  FusionKind kind = fusion.getKind();
  if (kind == FusionKind::Multi || kind == FusionKind::Winograd)
    llvm::report_fatal_error("a GPU has no kernel of kind " +
                             stringifyEnum(kind));
  if (kind == FusionKind::Attention)
    emitAttentionKernel(grid);
  else if (kind != FusionKind::Loop)
    visitOp<HeroOpInterface>(getHero(fusion),
                             [&](auto hero) { emitAround(grid, hero); });
  else if (!emitTransposeKernel(grid))
    emitLoopKernel(grid);
}

static unsigned chooseIndexBits(FusionOp fusion) {
  // Half of the range is left for the tiles that reach past a tensor's end.
  auto isHuge = [](Value tensor) {
    return getNumElements(tensor) > int64_t{1} << 30;
  };
  Block &block = *fusion.getBody();
  bool needsWide = llvm::any_of(block.getArguments(), isHuge) ||
                   llvm::any_of(block, [&](Operation &op) {
                     return llvm::any_of(op.getResults(), isHuge);
                   });
  return needsWide ? 64 : 32;
}

/// Adds a function to `module`, and moves the insertion point into it.
static LLVM::LLVMFuncOp startFunction(KernelBuilder &b, ModuleOp module,
                                      StringRef name,
                                      ArrayRef<Type> arguments) {
  b.setInsertionPointToEnd(module.getBody());
  auto function = LLVM::LLVMFuncOp::create(
      b, name,
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(b.getContext()),
                                  arguments));
  // Otherwise LLVM may move a call, and the barriers in it, under a branch.
  function.setConvergent(true);
  b.setInsertionPointToEnd(function.addEntryBlock(b));
  return function;
}

static Body emitBody(const GroupRun &run, StringRef name, Grid::Limits limits,
                     KernelOptions options, ModuleOp module) {
  MLIRContext *context = module.getContext();
  KernelBuilder b(UnknownLoc::get(context), chooseIndexBits(run.fusion),
                  /*vectorUnits=*/false);
  Type i32 = b.getI32Type();
  LLVM::LLVMFuncOp function =
      startFunction(b, module, name,
                    {LLVM::LLVMPointerType::get(context), i32, i32,
                     LLVM::LLVMPointerType::get(context, sharedSpace)});
  function.setLinkage(LLVM::Linkage::Internal);
  function.setAlwaysInline(true);

  Value call = function.getArgument(0);
  Index group = b.bind(function.getArgument(1), Interval::below(run.count));
  auto toNumber = [&](const Index &index) {
    return b.resizeInteger(b.materialize(index), i32, /*isSigned=*/true);
  };
  Values pointers;
  for (auto [first, count] : {std::pair(run.firstInput, run.inputs),
                              std::pair(run.firstResult, run.results)})
    for (int64_t number = first; number < first + count; ++number)
      pointers.push_back(b.call(
          "xlac_operand", LLVM::LLVMPointerType::get(context, globalSpace),
          {call, toNumber(group * count + number)}));
  ElementEmitter elements(
      b, run.fusion, pointers, vectorBytes, [&](int32_t check) {
        b.call("xlac_fail", nullptr,
               {call, toNumber(group * run.checks + (run.firstCheck + check))});
      });

  Grid grid(elements, function.getArgument(2), function.getArgument(3), limits,
            options);
  emitSkeleton(grid);
  LLVM::ReturnOp::create(b, ValueRange());
  return {function,
          run.count,
          {grid.getBlocks(), grid.getThreads(), grid.getSharedBytes()}};
}

/// The address of `bytes` of shared memory, which all bodies overlay.
static Value declareShared(KernelBuilder &b, ModuleOp module, StringRef name,
                           int64_t bytes) {
  if (bytes == 0)
    return LLVM::PoisonOp::create(
        b, LLVM::LLVMPointerType::get(b.getContext(), sharedSpace));
  auto atEnd = OpBuilder::atBlockEnd(module.getBody());
  auto global = LLVM::GlobalOp::create(
      atEnd, b.getLoc(), LLVM::LLVMArrayType::get(b.getI8Type(), bytes),
      /*isConstant=*/false, LLVM::Linkage::Internal, name, Attribute(),
      vectorBytes, sharedSpace);
  return LLVM::AddressOfOp::create(b, global);
}

/// Emits the function `name`, which calls `bodies` for each of their groups.
static KernelInfo emitDispatch(ArrayRef<Body> bodies, bool sequential,
                               StringRef name, ModuleOp module) {
  KernelInfo info = {0, bodies.front().needs.threads, 0};
  SmallVector<int64_t> ranges;
  for (const Body &body : bodies) {
    ranges.push_back(body.groups * body.needs.blocks);
    info.blocks = sequential ? std::max(info.blocks, body.needs.blocks)
                             : info.blocks + ranges.back();
    info.sharedBytes = std::max(info.sharedBytes, body.needs.sharedBytes);
  }

  KernelBuilder b(UnknownLoc::get(module.getContext()), /*indexBits=*/32);
  Nvvm nvvm(b);
  LLVM::LLVMFuncOp function = startFunction(
      b, module, name, LLVM::LLVMPointerType::get(b.getContext()));
  info.attachTo(function);
  Value call = function.getArgument(0);
  Value shared =
      declareShared(b, module, (name + "_shared").str(), info.sharedBytes);
  auto callBody = [&](const Body &body, const Index &group,
                      const Index &block) {
    LLVM::CallOp::create(
        b, body.function,
        ValueRange{call, b.materialize(group), b.materialize(block), shared});
  };

  Index block = b.bind(nvvm.getBlockNumber(), Interval::below(info.blocks));
  if (sequential) {
    for (const Body &body : bodies)
      b.forEach(0, body.groups, [&](const Index &group) {
        b.ifThen(b.isBelow(block, body.needs.blocks),
                 [&] { callBody(body, group, block); });
        nvvm.emitBarrier();
      });
  } else {
    emitRangeSwitch(b, block, ranges, [&](size_t run, const Index &position) {
      int64_t blocks = bodies[run].needs.blocks;
      Index group = b.getSpace().divide(position, blocks);
      callBody(bodies[run], group, b.getSpace().modulo(position, blocks));
    });
  }
  LLVM::ReturnOp::create(b, ValueRange());
  return info;
}

KernelInfo cuda::emitKernel(Operation *kernel, StringRef name,
                            KernelOptions options, ModuleOp module) {
  loadEmitterDialects(*module.getContext());
  SmallVector<GroupRun> runs = getGroupRuns(kernel);
  int64_t groups = 0;
  for (const GroupRun &run : runs)
    groups += run.count;
  Grid::Limits limits = {maxBlocks / groups, std::nullopt};
  if (runs.size() > 1)
    limits.threads = usualThreads;

  SmallVector<Body> bodies;
  for (auto [number, run] : llvm::enumerate(runs))
    bodies.push_back(emitBody(run, (name + "_body" + Twine(number)).str(),
                              limits, options, module));
  return emitDispatch(bodies, isSequential(kernel), name, module);
}
