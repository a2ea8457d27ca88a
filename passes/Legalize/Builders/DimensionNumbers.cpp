//===- DimensionNumbers.cpp - The axes of TensorFlow's Xla ops ------------===//

#include "DimensionNumbers.h"

#include "llvm/Support/DataExtractor.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

FailureOr<DimensionNumbers> DimensionNumbers::read(Node &node) {
  constexpr uint64_t varint = 0, packed = 2;
  llvm::DataExtractor data(node.getString("dimension_numbers"),
                           /*IsLittleEndian=*/true, /*AddressSize=*/8);
  llvm::DataExtractor::Cursor cursor(0);
  DimensionNumbers numbers;
  bool isValid = true;
  while (cursor && isValid && !data.eof(cursor)) {
    uint64_t tag = data.getULEB128(cursor), field = tag / 8, kind = tag % 8;
    uint64_t first = data.getULEB128(cursor);
    if (kind == varint) {
      numbers.entries.emplace_back(field, first);
      continue;
    }
    uint64_t start = cursor.tell();
    while (cursor && cursor.tell() - start < first)
      numbers.entries.emplace_back(field, data.getULEB128(cursor));
    isValid = kind == packed && cursor.tell() - start == first;
  }
  if (llvm::errorToBool(cursor.takeError()) || !isValid)
    return node.refuse("has an attribute 'dimension_numbers' that cannot be "
                       "read");
  return numbers;
}

Shape DimensionNumbers::getList(uint64_t field) const {
  Shape list;
  for (auto [number, value] : entries)
    if (number == field)
      list.push_back(value);
  return list;
}

int64_t DimensionNumbers::get(uint64_t field) const {
  Shape list = getList(field);
  return list.empty() ? 0 : list.back();
}

ConvAxes DimensionNumbers::getConvAxes(const ConvFields &fields) const {
  return {joinAxes({get(fields.inputBatch), getList(fields.inputSpatial),
                    get(fields.inputFeature)}),
          joinAxes({getList(fields.kernelSpatial), get(fields.kernelInput),
                    get(fields.kernelOutput)}),
          joinAxes({get(fields.outputBatch), getList(fields.outputSpatial),
                    get(fields.outputFeature)})};
}
