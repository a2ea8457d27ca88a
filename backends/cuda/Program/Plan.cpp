//===- Plan.cpp - The launches of a model ---------------------------------===//

#include "Plan.h"

#include "Order.h"

#include "xlac/Backends/Common/Outlining.h"
#include "xlac/Backends/Cuda/Driver.h"
#include "xlac/Support/Error.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;

static constexpr int64_t wordBytes = sizeof(uint64_t);
/// One launch stores at most this many words.
static constexpr int64_t pieceWords = XLAC_MAX_PARAMETER_WORDS - 1;

static PlannedKernel planKernel(Operation *op, size_t index) {
  PlannedKernel kernel;
  kernel.op = op;
  EntryPoint &entry = kernel.entry;
  entry.name = getKernelName(index);
  for (Value operand : op->getOperands())
    entry.operands.push_back({getByteSize(operand), /*isWritten=*/false});
  for (Value result : op->getResults())
    entry.operands.push_back({getByteSize(result), /*isWritten=*/true});
  entry.hasChecks = op->walk([](CheckOp) {
                        return WalkResult::interrupt();
                      }).wasInterrupted();

  size_t checkWords = entry.hasChecks ? 2 : 0;
  entry.isIndirect =
      entry.operands.size() + checkWords > XLAC_MAX_PARAMETER_WORDS;
  // PTX has no empty arrays.
  kernel.parameterWords =
      std::max<int64_t>(entry.getAddressWords() + checkWords, 1);
  return kernel;
}

/// Adds a kernel that stores `words` words, and returns its index.
static unsigned addStoringKernel(Plan &plan, StringRef name, StringRef purpose,
                                 int64_t words) {
  PlannedKernel &kernel = plan.kernels.emplace_back();
  kernel.purpose = purpose;
  kernel.entry.name = name;
  kernel.entry.operands = {{words * wordBytes, /*isWritten=*/true}};
  kernel.parameterWords = words + 1;
  kernel.info.threads = words;
  return plan.kernels.size() - 1;
}

/// A copy from the host would not do: it may wait for the stream, and a graph
/// would hold the address of the sizes instead of their values.
static void storeGivenSizes(Plan &plan, MLIRContext *context) {
  Program &program = plan.program;
  int64_t count = program.getPorts().givenCount,
          words = std::min(count, pieceWords);
  if (count == 0)
    return;
  unsigned kernel = addStoringKernel(plan, "store_sizes", "sizes", words);
  std::vector<Step> stores;
  for (int64_t done = 0; done < count; done += words) {
    // The last piece overlaps the one before, so as to be of the same length.
    int64_t first = std::min(done, count - words);
    Step &store = stores.emplace_back();
    store.target = kernel;
    store.buffers = {
        BufferAttr::get(context, Space::Arena,
                        program.getEntry().sizesOffset + first * wordBytes)};
    for (int64_t size : llvm::seq(first, first + words))
      store.buffers.push_back(BufferAttr::get(
          context, Space::Input, std::ssize(program.getPorts().inputs) + size));
  }
  appendSteps(stores, program.steps);
  program.steps = std::move(stores);
}

/// All tables share one place, after the arena.
static void addTables(Plan &plan, MLIRContext *context) {
  Program &program = plan.program;
  int64_t table = program.arenaBytes;
  unsigned filler =
      addStoringKernel(plan, "fill_table", "table of addresses", pieceWords);

  std::vector<Step> steps;
  std::vector<unsigned> newIndexOf;
  for (Step &step : program.steps) {
    newIndexOf.push_back(steps.size());
    if (step.kind == Step::Kind::Run &&
        plan.kernels[step.target].entry.isIndirect) {
      int64_t piece = table;
      for (ArrayRef<BufferAttr> rest = step.buffers; !rest.empty();
           piece += pieceWords * wordBytes) {
        Step &fill = steps.emplace_back();
        fill.target = filler;
        fill.buffers = {BufferAttr::get(context, Space::Arena, piece)};
        llvm::append_range(fill.buffers, rest.take_front(pieceWords));
        rest = rest.drop_front(fill.buffers.size() - 1);
      }
      step.buffers = {BufferAttr::get(context, Space::Arena, table)};
      program.arenaBytes =
          std::max<int64_t>(program.arenaBytes, llvm::alignTo(piece, 64));
    }
    steps.push_back(std::move(step));
  }
  newIndexOf.push_back(steps.size());
  for (Step &step : steps)
    if (step.kind != Step::Kind::Run)
      step.target = newIndexOf[step.target];
  program.steps = std::move(steps);
}

/// Each state has its own copy of the weights on the device, so variables can
/// live where their first values are.
static void moveVariablesToWeights(Program &program) {
  int64_t start = program.firstValues.empty()
                      ? 0
                      : program.firstValues.front().sourceOffset -
                            program.firstValues.front().offset;
  for (Step &step : program.steps)
    for (BufferAttr &buffer : step.buffers)
      if (buffer.getSpace() == Space::State)
        buffer = BufferAttr::get(buffer.getContext(), Space::Constants,
                                 start + buffer.getPosition());
  if (program.seed)
    program.seed->offset += start;
}

Expected<Plan> Plan::build(ModuleOp module) {
  Plan plan;
  if (Error error = Program::build(module, FirstValueLayout::AsInState)
                        .moveInto(plan.program))
    return error;
  moveVariablesToWeights(plan.program);
  plan.program.arenaBytes = llvm::alignTo(plan.program.arenaBytes, 64);
  for (auto [index, op] : llvm::enumerate(plan.program.kernels))
    plan.kernels.push_back(planKernel(op, index));
  unrollLoops(plan.program, module);
  storeGivenSizes(plan, module.getContext());
  bool hasTables = llvm::any_of(plan.kernels, [](const PlannedKernel &kernel) {
    return kernel.entry.isIndirect;
  });
  if (hasTables)
    addTables(plan, module.getContext());
  if (llvm::all_of(plan.program.steps, [](const Step &step) {
        return step.kind == Step::Kind::Run;
      }))
    plan.dependencies =
        findDependencies(plan.program.steps, /*isSerial=*/hasTables);
  return plan;
}
