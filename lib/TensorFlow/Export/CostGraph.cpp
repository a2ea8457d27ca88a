//===- CostGraph.cpp - Writes TensorFlow's CostGraphDef -------------------===//

#include "xlac/TensorFlow/CostGraph.h"

#include "CostGraph.pb.h"
#include "Proto/Tensors.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>

using namespace xlac;

/// To the nearest, so that the errors of many small kernels cancel.
static int64_t toMicroseconds(double seconds) {
  return std::llround(std::min(seconds * 1e6, 0x1p62));
}

static void describe(mlir::Value tensor,
                     proto::CostGraphDef::Node::OutputInfo &output) {
  output.set_size(getByteSize(tensor));
  output.set_alias_input_port(-1);
  output.set_dtype(toDataType(getDType(tensor)));
  proto::TensorShapeProto &shape = *output.mutable_shape();
  for (int64_t size : getShape(tensor))
    shape.add_dim()->set_size(size);
}

void xlac::writeCostGraph(ArrayRef<CostGraphNode> nodes, StringRef device,
                          llvm::raw_ostream &os) {
  proto::CostGraphDef graph;
  // For each name that is taken, the last suffix that was tried.
  llvm::StringMap<unsigned> suffixes;
  for (auto [id, node] : llvm::enumerate(nodes)) {
    std::string name = node.name;
    while (!suffixes.try_emplace(name).second)
      name = node.name + "_" + std::to_string(++suffixes[node.name]);

    proto::CostGraphDef::Node &out = *graph.add_node();
    out.set_name(name);
    out.set_device(device.str());
    out.set_id(id);
    for (auto [producer, port] : node.inputs) {
      auto &input = *out.add_input_info();
      input.set_preceding_node(producer);
      input.set_preceding_port(port);
    }
    for (unsigned producer : node.controlInputs)
      out.add_control_input(producer);
    for (mlir::Value tensor : node.outputs)
      describe(tensor, *out.add_output_info());
    out.set_temporary_memory_size(node.temporaryBytes);
    out.set_compute_cost(toMicroseconds(node.seconds));
    out.set_compute_time(toMicroseconds(node.computeSeconds));
    out.set_memory_time(toMicroseconds(node.memorySeconds));
    out.set_inaccurate(node.isInaccurate);
  }
  os << graph.SerializeAsString();
}
