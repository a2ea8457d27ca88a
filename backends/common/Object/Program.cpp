//===- Program.cpp - A model as a flat list of steps ----------------------===//

#include "xlac/Backends/Common/Program.h"

#include "xlac/Analysis/Fingerprint.h"
#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Dialect/Core/SharedState.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/ExternalWeights.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Puts the name of the node of `op`, if it has one, before `text`.
static std::string atNode(Operation *op, const Twine &text) {
  std::string message;
  llvm::raw_string_ostream os(message);
  if (StringRef name = getNodeName(op->getLoc()); !name.empty()) {
    os << "node '";
    llvm::printEscapedString(name, os);
    os << "': ";
  }
  os << text;
  return message;
}

/// Modules can come from a file, so what the phases guarantee is checked.
static Error refuseUnscheduled(Operation *op, const Twine &fault) {
  return refusal(atNode(op, "'" + op->getName().getStringRef() + "' " + fault +
                                "; run the fuse and schedule phases first"));
}

namespace {
class ProgramBuilder {
public:
  explicit ProgramBuilder(FirstValueLayout layout) : layout(layout) {}

  Expected<Program> build(func::FuncOp function);

private:
  Error addBlock(Block &block);
  Error addOp(Operation *op);
  Error addIf(IfOp op);
  Error addWhile(WhileOp op);
  Error addVariable(VariableOp op);
  void addKernel(Operation *op);
  Error readBuffers(Operation *op);
  BufferAttr placeSize(BufferAttr buffer) const;
  bool fits(BufferAttr buffer, Value tensor) const;
  Error addConstant(ConstantOp op);
  Error collectConstants(Operation *function);

  unsigned addStep(Step::Kind kind) {
    program.steps.emplace_back().kind = kind;
    return program.steps.size() - 1;
  }

  FirstValueLayout layout;
  Program program;
  ProgramEntry entry;
  llvm::DenseMap<Value, BufferAttr> bufferOf;
  llvm::StringMap<unsigned> kernelOf;
  std::map<int64_t, PlacedConstant> constantAt;
  /// By their offsets in the state.
  std::vector<VariableOp> variables;
};
} // namespace

bool ProgramBuilder::fits(BufferAttr buffer, Value tensor) const {
  int64_t position = buffer.getPosition(), bytes = getByteSize(tensor);
  const Ports &ports = entry.ports;
  auto fitsPort = [&](ArrayRef<Port> tensors, int64_t sizes) {
    if (position < std::ssize(tensors))
      return tensors[position].getByteSize() == bytes;
    return position < std::ssize(tensors) + sizes && bytes == sizeof(int64_t);
  };
  if (position < 0)
    return false;
  switch (buffer.getSpace()) {
  case Space::Input:
    return fitsPort(ports.inputs, ports.givenCount);
  case Space::Output:
    return fitsPort(ports.outputs, ports.sizes.size() - ports.givenCount);
  case Space::Arena:
    return position <= entry.sizesOffset - bytes;
  case Space::Constants:
    return isa<ConstantOp, ReshapeOp>(tensor.getDefiningOp());
  case Space::State:
    return isa<VariableOp>(tensor.getDefiningOp()) ||
           position <= program.stateBytes - bytes;
  }
  llvm_unreachable("unknown space");
}

/// Moves an argument or a result that is a size to its place in the arena.
BufferAttr ProgramBuilder::placeSize(BufferAttr buffer) const {
  const Ports &ports = entry.ports;
  bool isOutput = buffer.getSpace() == Space::Output;
  int64_t number = buffer.getPosition() -
                   std::ssize(isOutput ? ports.outputs : ports.inputs);
  if ((!isOutput && buffer.getSpace() != Space::Input) || number < 0)
    return buffer;
  if (isOutput)
    number += ports.givenCount;
  return BufferAttr::get(buffer.getContext(), Space::Arena,
                         entry.sizesOffset + number * sizeof(int64_t));
}

Error ProgramBuilder::readBuffers(Operation *op) {
  if (op->getNumResults() == 0)
    return Error::success();
  auto buffers = op->getAttrOfType<ArrayAttr>(CoreDialect::buffersAttrName);
  if (!buffers || buffers.size() != op->getNumResults())
    return refuseUnscheduled(op, "has no buffers");
  for (auto [result, attribute] : llvm::zip_equal(op->getResults(), buffers)) {
    auto buffer = dyn_cast<BufferAttr>(attribute);
    if (!buffer || !isCoreTensor(result.getType()) || !fits(buffer, result))
      return refuseUnscheduled(op, "has a buffer that does not fit");
    bufferOf[result] = placeSize(buffer);
  }
  return Error::success();
}

Error ProgramBuilder::addConstant(ConstantOp op) {
  if (getNumElements(op.getResult()) == 0)
    return Error::success();
  BufferAttr buffer = bufferOf.at(op);
  auto it = constantAt
                .try_emplace(buffer.getPosition(), buffer.getPosition(),
                             op.getValue(), getWeightOrigin(op.getLoc()))
                .first;
  if (buffer.getSpace() != Space::Constants ||
      it->second.value != op.getValue())
    return refuseUnscheduled(op, "has no place of its own");
  return Error::success();
}

Error ProgramBuilder::collectConstants(Operation *function) {
  auto getBytes = [](ElementsAttr value) {
    return value.getNumElements() * getByteWidth(getDType(value.getType()));
  };
  auto getEnd = [&]() -> int64_t {
    return constantAt.empty()
               ? 0
               : llvm::alignTo(constantAt.rbegin()->first +
                                   getBytes(constantAt.rbegin()->second.value),
                               64);
  };
  bool isCompact = layout == FirstValueLayout::Compact;
  int64_t start = getEnd();
  for (VariableOp variable : variables) {
    ElementsAttr value = variable.getInitial();
    int64_t offset = bufferOf.at(variable).getPosition();
    int64_t bytes = getBytes(value),
            source = isCompact ? getEnd() : start + offset;
    if (bytes == 0)
      continue;
    if (std::optional<Tensor> element = getSplatElement(value);
        element && isCompact)
      value = toAttribute(function->getContext(), *element);
    ElementsAttr external;
    if (program.hasExternalWeights)
      external = value;
    else
      constantAt[source] = {source, value};
    program.firstValues.push_back({offset, bytes, source, getBytes(value),
                                   external, getSharedName(variable)});
  }
  for (const auto &[offset, constant] : constantAt) {
    if (offset < program.constantBytes)
      return refuseUnscheduled(function, "has constants that overlap");
    program.constants.push_back(constant);
    program.constantBytes = offset + getBytes(constant.value);
  }
  return Error::success();
}

void ProgramBuilder::addKernel(Operation *op) {
  auto [it, isNew] =
      kernelOf.try_emplace(getFingerprint(op), program.kernels.size());
  if (isNew)
    program.kernels.push_back(op);

  Step &step = program.steps[addStep(Step::Kind::Run)];
  step.target = it->second;
  step.op = op;
  step.firstFailure = program.failures.size();
  for (Value operand : op->getOperands())
    step.buffers.push_back(bufferOf.at(operand));
  for (Value result : op->getResults())
    step.buffers.push_back(bufferOf.at(result));
  op->walk([&](CheckOp check) {
    program.failures.push_back(atNode(check, check.getMessage()));
  });
}

Error ProgramBuilder::addIf(IfOp op) {
  std::vector<Step> &steps = program.steps;
  unsigned branch = addStep(Step::Kind::JumpUnless);
  steps[branch].buffers.push_back(bufferOf.at(op.getCondition()));
  if (Error error = addBlock(op.getThenRegion().front()))
    return error;
  unsigned skip = addStep(Step::Kind::Jump);
  steps[branch].target = steps.size();
  if (Error error = addBlock(op.getElseRegion().front()))
    return error;
  steps[skip].target = steps.size();
  return Error::success();
}

Error ProgramBuilder::addWhile(WhileOp op) {
  for (auto [argument, result] :
       llvm::zip_equal(op.getBody()->getArguments(), op.getResults()))
    bufferOf.try_emplace(argument, BufferAttr(bufferOf.at(result)));
  unsigned test = addStep(Step::Kind::JumpUnless);
  program.steps[test].buffers.push_back(bufferOf.at(op.getResult(0)));
  if (Error error = addBlock(*op.getBody()))
    return error;
  program.steps[addStep(Step::Kind::Jump)].target = test;
  program.steps[test].target = program.steps.size();
  return Error::success();
}

Error ProgramBuilder::addVariable(VariableOp op) {
  BufferAttr buffer = bufferOf.at(op);
  if (buffer.getSpace() != Space::State ||
      buffer.getPosition() < program.stateBytes)
    return refuseUnscheduled(op, "has no place of its own");
  variables.push_back(op);
  if (op.getSeed())
    program.seed = {buffer.getPosition(), getFixedSeed(op)};
  program.stateBytes = buffer.getPosition() + getByteSize(op);
  return Error::success();
}

Error ProgramBuilder::addOp(Operation *op) {
  if (Error error = readBuffers(op))
    return error;
  if (auto constant = dyn_cast<ConstantOp>(op))
    return addConstant(constant);
  if (auto ifOp = dyn_cast<IfOp>(op))
    return addIf(ifOp);
  if (auto loop = dyn_cast<WhileOp>(op))
    return addWhile(loop);
  if (auto variable = dyn_cast<VariableOp>(op))
    return addVariable(variable);
  if (isa<AssignOp, ReshapeOp>(op))
    return Error::success();
  if (!isa_and_present<CoreDialect>(op->getDialect()) ||
      !op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return refuseUnscheduled(op, "is not part of a kernel");
  addKernel(op);
  return Error::success();
}

Error ProgramBuilder::addBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    if (Error error = addOp(&op))
      return error;
  return Error::success();
}

Expected<Program> ProgramBuilder::build(func::FuncOp function) {
  auto arenaBytes =
      function->getAttrOfType<IntegerAttr>(CoreDialect::arenaBytesAttrName);
  if (!arenaBytes || arenaBytes.getValue().isNegative())
    return refuseUnscheduled(function, "has no arena");
  program.hasExternalWeights =
      hasExternalWeights(function->getParentOfType<ModuleOp>());
  const Ports &ports = entry.ports = Ports::of(function);
  if (!ports.sizes.empty() && !ports.areDense)
    return refuseUnscheduled(function, "has ports with padding");
  int64_t bytes = arenaBytes.getValue().getLimitedValue(INT64_MAX / 2);
  entry.sizesOffset = ports.sizes.empty() ? bytes : llvm::alignTo(bytes, 64);
  program.arenaBytes = entry.sizesOffset + ports.sizes.size() * sizeof(int64_t);
  for (auto [slot, argument] : llvm::enumerate(function.getArguments()))
    bufferOf[argument] =
        placeSize(BufferAttr::get(function.getContext(), Space::Input, slot));

  if (Error error = addBlock(function.front()))
    return error;
  if (Error error = collectConstants(function))
    return error;
  entry.endStep = program.steps.size();
  program.entries.push_back(std::move(entry));
  return std::move(program);
}

Expected<Program> Program::build(ModuleOp module, FirstValueLayout layout) {
  auto function = module.lookupSymbol<func::FuncOp>(CoreDialect::entryName);
  if (!function || function.isExternal() ||
      !llvm::all_of(function.getArgumentTypes(), isCoreTensor) ||
      !llvm::all_of(function.getResultTypes(), isCoreTensor))
    return refusal("the module needs a function @main that takes and gives "
                   "tensors of static shape");
  return ProgramBuilder(layout).build(function);
}
