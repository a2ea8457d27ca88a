//===- Globals.cpp - The read-only data of a model ------------------------===//

#include "xlac/Backends/Common/Globals.h"

#include "xlac/Backends/Common/Interface.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

using namespace xlac;
using llvm::Constant;
using llvm::ConstantStruct;

static_assert(llvm::to_underlying(DType::Bool) == XLAC_BOOL &&
                  llvm::to_underlying(DType::U8) == XLAC_U8 &&
                  llvm::to_underlying(DType::F32) == XLAC_F32 &&
                  llvm::to_underlying(DType::String) == XLAC_STRING &&
                  llvm::to_underlying(DType::C128) == XLAC_C128,
              "xlac_type is numbered as DType is");

llvm::GlobalVariable *xlac::defineGlobal(llvm::Module &module, StringRef name,
                                         Constant *value) {
  auto *global = new llvm::GlobalVariable(
      module, value->getType(), /*isConstant=*/true,
      name.empty() ? llvm::GlobalValue::PrivateLinkage
                   : llvm::GlobalValue::ExternalLinkage,
      value, name);
  global->setAlignment(llvm::Align(8));
  return global;
}

xlac_step_kind xlac::toRow(Step::Kind kind) {
  switch (kind) {
  case Step::Kind::Run:
    return XLAC_RUN;
  case Step::Kind::Jump:
    return XLAC_JUMP;
  case Step::Kind::JumpUnless:
    return XLAC_JUMP_UNLESS;
  }
  llvm_unreachable("unknown kind of step");
}

static xlac_buffer toRow(core::BufferAttr buffer) {
  uint64_t position = buffer.getPosition();
  switch (buffer.getSpace()) {
  case core::Space::Input:
    return {XLAC_INPUT, static_cast<uint32_t>(position), 0};
  case core::Space::Output:
    return {XLAC_OUTPUT, static_cast<uint32_t>(position), 0};
  case core::Space::Arena:
    return {XLAC_ARENA, 0, position};
  case core::Space::Constants:
    return {XLAC_CONSTANTS, 0, position};
  case core::Space::State:
    return {XLAC_STATE, 0, position};
  }
  llvm_unreachable("unknown space");
}

void xlac::defineBuffers(llvm::Module &module, ArrayRef<Step> steps) {
  std::vector<xlac_buffer> rows;
  for (const Step &step : steps)
    for (core::BufferAttr buffer : step.buffers)
      rows.push_back(::toRow(buffer));
  defineTable<xlac_buffer>(module, "xlac_buffers", rows);
}

static Constant *defineString(llvm::Module &module, StringRef text) {
  return defineGlobal(
      module, "",
      llvm::ConstantDataArray::getString(module.getContext(), text));
}

/// An array of `xlac_tensor`.
static Constant *defineTensors(llvm::Module &module, ArrayRef<Port> ports) {
  llvm::IRBuilder<> builder(module.getContext());
  if (ports.empty())
    return Constant::getNullValue(builder.getPtrTy());
  SmallVector<Constant *> rows;
  for (const Port &port : ports)
    rows.push_back(ConstantStruct::getAnon(
        {defineString(module, port.name),
         builder.getInt32(llvm::to_underlying(port.type)),
         builder.getInt32(port.shape.size()),
         defineTable<int64_t>(module, "", port.shape),
         builder.getInt64(port.getByteSize())}));
  auto *type = llvm::ArrayType::get(rows.front()->getType(), rows.size());
  return defineGlobal(module, "", llvm::ConstantArray::get(type, rows));
}

/// Every axis that has a size, with the number of that as its `size_index`.
static std::vector<xlac_dimension> getDimensions(const Ports &ports) {
  std::vector<xlac_dimension> dimensions;
  for (bool isOutput : {false, true})
    for (auto [slot, port] :
         llvm::enumerate(isOutput ? ports.outputs : ports.inputs))
      for (auto [axis, number] : llvm::enumerate(port.axes))
        if (number != core::fixedAxis)
          dimensions.push_back({.is_output = isOutput,
                                .tensor = static_cast<int32_t>(slot),
                                .axis = static_cast<int32_t>(axis),
                                .size_index = static_cast<int32_t>(number),
                                .least = ports.sizes[number].least,
                                .most = ports.sizes[number].most});
  return dimensions;
}

static Constant *defineDescription(llvm::Module &module, const Ports &ports,
                                   StringRef name) {
  std::vector<xlac_dimension> dimensions = getDimensions(ports);
  for (xlac_dimension &dimension : dimensions)
    if (std::cmp_greater_equal(dimension.size_index, ports.givenCount))
      dimension.size_index = -1;
  llvm::IRBuilder<> builder(module.getContext());
  return defineGlobal(
      module, "xlac_description",
      ConstantStruct::getAnon(
          {builder.getInt64(sizeof(xlac_model)), defineString(module, name),
           builder.getInt32(ports.inputs.size()),
           builder.getInt32(ports.outputs.size()),
           defineTensors(module, ports.inputs),
           defineTensors(module, ports.outputs),
           builder.getInt32(ports.givenCount),
           builder.getInt32(dimensions.size()),
           defineTable<xlac_dimension>(module, "", dimensions)}));
}

static std::string getSizeMessage(const ProgramEntry &entry, size_t number) {
  const Ports &ports = entry.ports;
  std::string message;
  llvm::raw_string_ostream os(message);
  auto quote = [&](StringRef name) {
    os << '\'';
    llvm::printEscapedString(name, os);
    os << '\'';
  };
  const SizeRange &size = ports.sizes[number];
  os << "the size";
  if (!size.name.empty()) {
    os << ' ';
    quote(size.name);
  }
  for (const Port &port : ports.inputs) {
    if (const int64_t *axis = llvm::find(port.axes, number);
        axis != port.axes.end()) {
      os << " of axis " << axis - port.axes.begin() << " of the feed ";
      quote(port.name);
      break;
    }
  }
  if (!entry.word.empty()) {
    os << " of the signature ";
    quote(entry.signature);
  }
  os << " is missing or not in [" << size.least << ", " << size.most
     << "]; give it as sizes[" << number << "] of the context's extras";
  return message;
}

Constant *xlac::definePorts(llvm::Module &module, const ProgramEntry &entry,
                            StringRef name,
                            std::vector<std::string> &messages) {
  const Ports &ports = entry.ports;
  xlac_sizes sizes = {.offset = static_cast<uint64_t>(entry.sizesOffset),
                      .given_count = static_cast<uint32_t>(ports.givenCount),
                      .count = static_cast<uint32_t>(ports.sizes.size()),
                      .first_status = messages.size()};
  std::vector<xlac_range> ranges;
  for (size_t number : llvm::seq(ports.givenCount)) {
    ranges.push_back({ports.sizes[number].least, ports.sizes[number].most});
    messages.push_back(getSizeMessage(entry, number));
  }
  std::vector<uint32_t> numbers;
  for (const xlac_dimension &dimension : getDimensions(ports))
    numbers.push_back(dimension.size_index);
  return ConstantStruct::getAnon({defineDescription(module, ports, name),
                                  defineTable<xlac_sizes>(module, "", sizes),
                                  defineTable<xlac_range>(module, "", ranges),
                                  defineTable<uint32_t>(module, "", numbers)});
}

void xlac::defineMessages(llvm::Module &module,
                          ArrayRef<std::string> messages) {
  // Offsets, unlike pointers, cost the loader no relocations.
  SmallVector<char> text;
  SmallVector<uint64_t> offsets;
  llvm::StringMap<uint64_t> offsetOf;
  for (const std::string &message : messages) {
    auto [it, isNew] = offsetOf.try_emplace(message, text.size());
    offsets.push_back(it->second);
    if (isNew) {
      llvm::append_range(text, message);
      text.push_back('\0');
    }
  }
  defineTable<char>(module, "xlac_messages", text);
  defineTable<uint64_t>(module, "xlac_message_offsets", offsets);
}
