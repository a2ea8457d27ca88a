//===- JaxExport.cpp - A StableHLO program by itself as the model ---------===//

#include "JaxExport.h"

#include "Proto/Protos.h"
#include "Proto/Tensors.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/StableHlo/Artifact.h"
#include "xlac/StableHlo/Export.h"
#include "xlac/Support/Error.h"

using namespace xlac;

/// Nothing in a bare artifact says how it is called, and since this version of
/// the convention nothing has changed in that.
static constexpr int64_t usualConvention = 9;

/// Lists `port` among the `tensors` of a signature.
static Expected<proto::TensorInfo *>
addKey(const hlo::Port &port,
       google::protobuf::RepeatedPtrField<proto::SignatureDef::TensorEntry>
           &tensors) {
  std::optional<DType> type = toDType(port.tensor.element);
  if (!type)
    return refusal(
        "'" + port.name + "' is a tensor of " +
        cast<graph::OpaqueType>(port.tensor.element).getTensorFlowName() +
        ", which is not supported; export the model with a wider type");
  proto::SignatureDef::TensorEntry &key = *tensors.Add();
  key.set_key(port.name);
  proto::TensorInfo &info = *key.mutable_value();
  info.set_name(port.name + ":0");
  info.set_dtype(toDataType(*type));
  info.mutable_tensor_shape()->set_unknown_rank(!port.tensor.shape);
  for (int64_t size : port.tensor.shape.value_or(Shape()))
    info.mutable_tensor_shape()->add_dim()->set_size(size);
  return &info;
}

static std::string nameCall(const hlo::Interface &interface) {
  std::string name = "main";
  while (llvm::any_of(
      llvm::concat<const hlo::Port>(interface.arguments, interface.results),
      [&](const hlo::Port &port) { return port.name == name; }))
    name += '_';
  return name;
}

Expected<FunctionKeys> xlac::wrapJaxExport(StringRef content,
                                           proto::MetaGraphDef &meta,
                                           mlir::MLIRContext *context) {
  hlo::Export file = {content, {}, usualConvention};
  if (!hlo::isArtifact(content))
    if (Error error = hlo::Export::read(content).moveInto(file))
      return error;
  Expected<hlo::Interface> interface =
      hlo::readInterface(file.artifact, context);
  if (!interface)
    return interface.takeError();
  if (interface->results.empty())
    return refusal("the function that JAX has exported has no results");
  // A bare artifact does not name its platforms, so the first is taken for
  // the CPU.
  if (interface->takesPlatform && file.platforms.empty())
    file.platforms = {"cpu", "other"};

  proto::GraphDef &graph = *meta.mutable_graph_def();
  proto::NodeDef &call = addNode(graph, nameCall(*interface), "XlaCallModule");
  addAttr(call, "module").set_s(file.artifact.str());
  addAttr(call, "version").set_i(file.callingConvention);
  proto::AttrValue::ListValue *list = addAttr(call, "platforms").mutable_list();
  for (StringRef platform : file.platforms)
    list->add_s(platform.upper());

  meta.add_signature_def()->set_key("serving_default");
  proto::SignatureDef &signature =
      *meta.mutable_signature_def(0)->mutable_value();
  FunctionKeys keys;
  list = addAttr(call, "Tin").mutable_list();
  for (const hlo::Port &port : interface->arguments) {
    Expected<proto::TensorInfo *> info =
        addKey(port, *signature.mutable_inputs());
    if (!info)
      return info.takeError();
    proto::NodeDef &input = addNode(graph, port.name, "Placeholder");
    addAttr(input, "dtype").set_type((*info)->dtype());
    *addAttr(input, "shape").mutable_shape() = (*info)->tensor_shape();
    call.add_input((*info)->name());
    list->add_type((*info)->dtype());
    keys.feeds.push_back(port.name);
  }
  list = addAttr(call, "Tout").mutable_list();
  proto::AttrValue::ListValue *shapes = addAttr(call, "Sout").mutable_list();
  for (auto [index, port] : llvm::enumerate(interface->results)) {
    Expected<proto::TensorInfo *> info =
        addKey(port, *signature.mutable_outputs());
    if (!info)
      return info.takeError();
    proto::NodeDef &output = addNode(graph, port.name, "Identity");
    addAttr(output, "T").set_type((*info)->dtype());
    output.add_input(call.name() + ":" + std::to_string(index));
    list->add_type((*info)->dtype());
    *shapes->add_shape() = (*info)->tensor_shape();
    keys.fetches.push_back(port.name);
  }
  // The producer of TensorFlow 2.19, in whose graphs an empty shape is a
  // scalar.
  graph.mutable_versions()->set_producer(2129);
  return keys;
}
