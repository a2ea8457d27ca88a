//===- Protos.cpp - Reading and building NodeDefs -------------------------===//

#include "Protos.h"

#include "xlac/Dialect/Graph/Traits.h"

using namespace xlac;

Functions xlac::getFunctions(const proto::GraphDef &graph) {
  Functions functions;
  for (const proto::FunctionDef &function : graph.library().function())
    functions.try_emplace(function.signature().name(), &function);
  return functions;
}

const proto::AttrValue *xlac::findAttr(const proto::NodeDef &node,
                                       StringRef key) {
  for (const auto &entry : llvm::reverse(node.attr()))
    if (entry.key() == key)
      return &entry.value();
  return nullptr;
}

proto::AttrValue &xlac::addAttr(proto::NodeDef &node, StringRef key) {
  proto::NodeDef::AttrEntry &entry = *node.add_attr();
  entry.set_key(key.str());
  return *entry.mutable_value();
}

proto::NodeDef &xlac::addNode(proto::GraphDef &graph, const Twine &name,
                              StringRef op) {
  proto::NodeDef &node = *graph.add_node();
  node.set_name(name.str());
  node.set_op(op.str());
  return node;
}

proto::NodeDef &xlac::copyNode(proto::GraphDef &graph,
                               const proto::NodeDef &original) {
  proto::NodeDef &copy = *graph.add_node() = original;
  // It names nodes to be placed with, which may be gone.
  auto &attrs = *copy.mutable_attr();
  attrs.erase(llvm::remove_if(attrs,
                              [](const proto::NodeDef::AttrEntry &attr) {
                                return attr.key() == "_class";
                              }),
              attrs.end());
  return copy;
}

const proto::FunctionDef *xlac::findCallee(const proto::NodeDef &node,
                                           const Functions &functions) {
  if (!hasTrait(node.op(), Trait::Call))
    return functions.lookup(node.op());
  const proto::AttrValue *callee = findAttr(node, "f");
  return callee ? functions.lookup(callee->func().name()) : nullptr;
}

bool xlac::hasFixedTypes(const proto::FunctionDef &function) {
  auto isFixed = [](const proto::OpDef::ArgDef &argument) {
    return argument.type() != proto::DT_INVALID &&
           argument.number_attr().empty();
  };
  return llvm::all_of(function.signature().input_arg(), isFixed) &&
         llvm::all_of(function.signature().output_arg(), isFixed);
}
