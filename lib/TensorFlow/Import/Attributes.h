//===- Attributes.h - From a node's attributes to MLIR's ------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_ATTRIBUTES_H
#define XLAC_LIB_TENSORFLOW_IMPORT_ATTRIBUTES_H

#include "TensorFlow.pb.h"
#include "xlac/Support/LLVM.h"

#include "mlir/IR/Builders.h"

namespace xlac {

/// Converts the attributes of one graph's nodes, as the graph dialect's
/// description lays down. What cannot be read becomes `#graph.invalid`.
class AttributeConverter {
public:
  /// `producer` is the graph's version. A library function that has the name
  /// of the graph's own function is called `renamedMain`.
  AttributeConverter(mlir::MLIRContext *context, int32_t producer,
                     StringRef renamedMain)
      : builder(context), producer(producer),
        renamedMain(builder.getStringAttr(renamedMain)) {}

  /// Moves the content of tensors out of `node`.
  mlir::DictionaryAttr convertAll(proto::NodeDef &node);

  /// The name that an op or a function has in the module.
  mlir::StringAttr getSymbol(StringRef name);

private:
  mlir::Attribute convert(proto::AttrValue &value);
  mlir::Attribute convert(proto::AttrValue::ListValue &list);
  mlir::Attribute convert(proto::DataType type);
  mlir::Attribute convert(const proto::TensorShapeProto &shape);
  mlir::Attribute convert(proto::TensorProto &tensor);
  mlir::Attribute convert(const proto::NameAttrList &function);
  mlir::Attribute getInvalid(const Twine &reason);

  mlir::Builder builder;
  int32_t producer;
  mlir::StringAttr renamedMain;
  int64_t expandedBytes = 0;
};

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_ATTRIBUTES_H
