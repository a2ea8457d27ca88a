//===- OutputArguments.cpp - Names of the outputs of ops ------------------===//

#include "OutputArguments.h"

#include "Proto/Protos.h"
#include "xlac/Formats/Input.h"

#include "llvm/ADT/StringSwitch.h"

using namespace xlac;

/// For the ops of TensorFlow 2.19 that compute on tensors and have several
/// output arguments. `name*N` is a list whose length the attribute N gives.
/// Empty for any other op.
static SmallVector<StringRef> getOutputArguments(StringRef op) {
  StringRef names =
      llvm::StringSwitch<StringRef>(op)
          .Cases(
              {"AllCandidateSampler", "FixedUnigramCandidateSampler",
               "LearnedUnigramCandidateSampler", "LogUniformCandidateSampler",
               "ThreadUnsafeUnigramCandidateSampler",
               "UniformCandidateSampler"},
              "sampled_candidates true_expected_count sampled_expected_count")
          .Cases({"ApproxTopK", "TopK", "TopKV2"}, "values indices")
          .Case("BatchNormWithGlobalNormalizationGrad", "dx dm dv db dg")
          .Cases({"BatchSelfAdjointEigV2", "Eig", "SelfAdjointEigV2"}, "e v")
          .Cases({"BatchSvd", "Svd", "XlaSvd"}, "s u v")
          .Cases({"BlockLSTM", "BlockLSTMV2", "LSTMBlockCell"},
                 "i cs f o ci co h")
          .Cases({"BlockLSTMGrad", "BlockLSTMGradV2"},
                 "x_grad cs_prev_grad h_prev_grad w_grad wci_grad wcf_grad "
                 "wco_grad b_grad")
          .Case("BroadcastGradientArgs", "r0 r1")
          .Case("CSRSparseMatrixComponents", "row_ptrs col_inds values")
          .Case("CSRSparseMatrixToSparseTensor", "indices values dense_shape")
          .Case("CTCGreedyDecoder",
                "decoded_indices decoded_values decoded_shape log_probability")
          .Cases({"CTCLoss", "CTCLossV2"}, "loss gradient")
          .Case("CombinedNonMaxSuppression",
                "nmsed_boxes nmsed_scores nmsed_classes valid_detections")
          .Case("ComputeAccidentalHits", "indices ids weights")
          .Case("CudnnRNN", "output output_h output_c reserve_space")
          .Cases(
              {"CudnnRNNBackprop", "CudnnRNNBackpropV2", "CudnnRNNBackpropV3"},
              "input_backprop input_h_backprop input_c_backprop "
              "params_backprop")
          .Cases({"CudnnRNNV2", "CudnnRNNV3"},
                 "output output_h output_c reserve_space host_reserved")
          .Case("DecodeWav", "audio sample_rate")
          .Cases({"DenseCountSparseOutput", "RaggedCountSparseOutput",
                  "SparseCountSparseOutput"},
                 "output_indices output_values output_dense_shape")
          .Cases({"DenseToDenseSetOperation", "DenseToSparseSetOperation",
                  "SparseToSparseSetOperation"},
                 "result_indices result_values result_shape")
          .Cases({"FakeQuantWithMinMaxVarsGradient",
                  "FakeQuantWithMinMaxVarsPerChannelGradient"},
                 "backprops_wrt_input backprop_wrt_min backprop_wrt_max")
          .Cases({"FractionalAvgPool", "FractionalMaxPool"},
                 "output row_pooling_sequence col_pooling_sequence")
          .Cases({"FusedBatchNorm", "FusedBatchNormV2"},
                 "y batch_mean batch_variance reserve_space_1 reserve_space_2")
          .Cases({"FusedBatchNormGrad", "FusedBatchNormGradV2"},
                 "x_backprop scale_backprop offset_backprop reserve_space_3 "
                 "reserve_space_4")
          .Case("FusedBatchNormGradV3",
                "x_backprop scale_backprop offset_backprop reserve_space_4 "
                "reserve_space_5")
          .Cases({"FusedBatchNormV3", "_FusedBatchNormEx"},
                 "y batch_mean batch_variance reserve_space_1 reserve_space_2 "
                 "reserve_space_3")
          .Case("GRUBlockCell", "r u c h")
          .Case("GRUBlockCellGrad", "d_x d_h_prev d_c_bar d_r_bar_u_bar")
          .Case("GenerateBoundingBoxProposals", "rois roi_probabilities")
          .Case("IsotonicRegression", "output segments")
          .Case("LSTMBlockCellGrad",
                "cs_prev_grad dicfo wci_grad wcf_grad wco_grad")
          .Case("ListDiff", "out idx")
          .Case("LogMatrixDeterminant", "sign log_abs_determinant")
          .Cases({"LookupTableExport", "LookupTableExportV2"}, "keys values")
          .Case("Lu", "lu p")
          .Case("MaxPoolWithArgmax", "output argmax")
          .Cases({"Merge", "RefMerge"}, "output value_index")
          .Case("NearestNeighbors",
                "nearest_center_indices nearest_center_distances")
          .Case("NonMaxSuppressionV4", "selected_indices valid_outputs")
          .Case("NonMaxSuppressionV5",
                "selected_indices selected_scores valid_outputs")
          .Case("Qr", "q r")
          .Case("QuantizeAndDequantizeV4Grad",
                "input_backprop input_min_backprop input_max_backprop")
          .Cases({"QuantizeDownAndShrinkRange", "QuantizeV2", "QuantizedConcat",
                  "QuantizedConcatV2", "QuantizedReshape", "Requantize",
                  "RequantizePerChannel"},
                 "output output_min output_max")
          .Cases({"QuantizedAdd", "QuantizedMul"}, "z min_z max_z")
          .Cases(
              {"QuantizedAvgPool", "QuantizedConv2D", "QuantizedConv2DAndRelu",
               "QuantizedConv2DAndReluAndRequantize",
               "QuantizedConv2DAndRequantize", "QuantizedConv2DPerChannel",
               "QuantizedConv2DWithBias", "QuantizedConv2DWithBiasAndRelu",
               "QuantizedConv2DWithBiasAndReluAndRequantize",
               "QuantizedConv2DWithBiasAndRequantize",
               "QuantizedConv2DWithBiasSignedSumAndReluAndRequantize",
               "QuantizedConv2DWithBiasSumAndRelu",
               "QuantizedConv2DWithBiasSumAndReluAndRequantize",
               "QuantizedDepthwiseConv2D", "QuantizedDepthwiseConv2DWithBias",
               "QuantizedDepthwiseConv2DWithBiasAndRelu",
               "QuantizedDepthwiseConv2DWithBiasAndReluAndRequantize",
               "QuantizedMaxPool", "_QuantizedMaxPool3D"},
              "output min_output max_output")
          .Case("QuantizedBatchNormWithGlobalNormalization",
                "result result_min result_max")
          .Case("QuantizedBiasAdd", "output min_out max_out")
          .Case("QuantizedInstanceNorm", "y y_min y_max")
          .Cases({"QuantizedMatMul", "QuantizedMatMulWithBias",
                  "QuantizedMatMulWithBiasAndRelu",
                  "QuantizedMatMulWithBiasAndReluAndRequantize",
                  "QuantizedMatMulWithBiasAndRequantize"},
                 "out min_out max_out")
          .Cases({"QuantizedRelu", "QuantizedRelu6", "QuantizedReluX"},
                 "activations min_activations max_activations")
          .Case("QuantizedResizeBilinear", "resized_images out_min out_max")
          .Case("RaggedCross", "output_values output_row_splits")
          .Case("RaggedFillEmptyRows", "output_value_rowids output_values "
                                       "empty_row_indicator reverse_index_map")
          .Cases({"RaggedFillEmptyRowsGrad", "SparseFillEmptyRowsGrad"},
                 "d_values d_default_value")
          .Case("RaggedGather",
                "output_nested_splits*OUTPUT_RAGGED_RANK output_dense_values")
          .Case("RaggedRange", "rt_nested_splits rt_dense_values")
          .Case("RaggedTensorFromVariant",
                "output_nested_splits*output_ragged_rank output_dense_values")
          .Case("RaggedTensorToSparse",
                "sparse_indices sparse_values sparse_dense_shape")
          .Cases({"RefSwitch", "Switch"}, "output_false output_true")
          .Cases({"RequantizationRange", "RequantizationRangePerChannel"},
                 "output_min output_max")
          .Cases({"SampleDistortedBoundingBox", "SampleDistortedBoundingBoxV2",
                  "StatelessSampleDistortedBoundingBox"},
                 "begin size bboxes")
          .Cases({"SoftmaxCrossEntropyWithLogits",
                  "SparseSoftmaxCrossEntropyWithLogits"},
                 "loss backprop")
          .Case("SparseAdd", "sum_indices sum_values sum_shape")
          .Case("SparseAddGrad", "a_val_grad b_val_grad")
          .Cases({"SparseConcat", "SparseCross", "SparseCrossHashed",
                  "SparseCrossV2", "SparseReduceMaxSparse",
                  "SparseReduceSumSparse", "SparseSlice"},
                 "output_indices output_values output_shape")
          .Case("SparseFillEmptyRows", "output_indices output_values "
                                       "empty_row_indicator reverse_index_map")
          .Cases(
              {"SparseReorder", "SparseSparseMaximum", "SparseSparseMinimum"},
              "output_indices output_values")
          .Case("SparseReshape", "output_indices output_shape")
          .Cases({"SparseSegmentMeanGradV2", "SparseSegmentSqrtNGradV2",
                  "SparseSegmentSumGradV2"},
                 "output sorted_unique_indices")
          .Case("SparseSplit", "output_indices*num_split "
                               "output_values*num_split output_shape*num_split")
          .Case("StatelessRandomGetKeyCounter", "key counter")
          .Case("StatelessRandomGetKeyCounterAlg", "key counter alg")
          .Case("StringNGrams", "ngrams ngrams_splits")
          .Cases({"StringSplit", "StringSplitV2"}, "indices values shape")
          .Cases({"TensorArrayConcat", "TensorArrayConcatV2",
                  "TensorArrayConcatV3"},
                 "value lengths")
          .Cases({"TensorArrayGradV3", "TensorArrayGradWithShape"},
                 "grad_handle flow_out")
          .Case("TensorArrayV3", "handle flow")
          .Cases({"TensorListConcat", "TensorListConcatV2"}, "tensor lengths")
          .Case("TensorListPopBack", "output_handle tensor")
          .Cases({"TopKUnique", "TopKWithUnique"}, "topk topk_indices")
          .Case("UnicodeDecode", "row_splits char_values")
          .Case("UnicodeDecodeWithOffsets",
                "row_splits char_values char_to_byte_starts")
          .Cases({"Unique", "UniqueV2"}, "y idx")
          .Cases({"UniqueWithCounts", "UniqueWithCountsV2"}, "y idx count")
          .Case("XlaBroadcastHelper", "lhs_output rhs_output")
          .Case("XlaKeyValueSort", "sorted_keys sorted_values")
          .Case("XlaRngBitGenerator", "output_key output")
          .Case("XlaSelfAdjointEig", "w v")
          .Default("");
  SmallVector<StringRef> arguments;
  names.split(arguments, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return arguments;
}

FunctionInput FunctionInput::parse(StringRef text) {
  TensorName name = TensorName::parse(text);
  auto [source, output] = name.node.rsplit(':');
  return {source, output,
          name.node == text ? std::nullopt : std::optional(name.output)};
}

OutputArguments::OutputArguments(const proto::GraphDef &graph,
                                 const proto::OpList &ops) {
  for (const proto::OpDef &op : ops.op())
    if (op.output_arg_size() > 0 && getOutputArguments(op.name()).empty())
      definitions[op.name()] = &op;
  for (auto [name, function] : getFunctions(graph))
    definitions[name] = &function->signature();
}

bool OutputArguments::knows(StringRef op) const {
  return definitions.contains(op) || !getOutputArguments(op).empty();
}

/// The number of tensors in a list whose length or types `attrName` gives. A
/// file may leave out an attribute that has its default, which is none.
static unsigned getListSize(const proto::NodeDef &node, StringRef attrName) {
  const proto::AttrValue *size = findAttr(node, attrName);
  if (!size)
    return 0;
  return size->has_list() ? size->list().type_size()
                          : static_cast<uint16_t>(size->i());
}

/// The number of tensors in the one output argument of an op without a
/// definition.
static unsigned countOutputs(const proto::NodeDef &node) {
  StringRef attrName =
      llvm::StringSwitch<StringRef>(node.op())
          .Cases({"Case", "If", "PartitionedCall", "StatefulPartitionedCall",
                  "StatelessCase", "StatelessIf", "XlaCallModule"},
                 "Tout")
          .Cases({"ConcatOffset", "ShapeN"}, "N")
          .Case("DynamicPartition", "num_partitions")
          .Cases({"IdentityN", "StatelessWhile", "While"}, "T")
          .Case("OptionalGetValue", "output_types")
          .Cases({"Split", "SplitV"}, "num_split")
          .Case("Unpack", "num")
          .Case("_SwitchN", "num_outs")
          .Default("");
  return findAttr(node, attrName) ? getListSize(node, attrName) : 1;
}

static std::optional<OutputRange> findDeclared(const proto::OpDef &op,
                                               const proto::NodeDef &node,
                                               StringRef argument) {
  unsigned first = 0;
  for (const proto::OpDef::ArgDef &output : op.output_arg()) {
    std::string sizeAttr = output.number_attr() + output.type_list_attr();
    unsigned count = sizeAttr.empty() ? 1 : getListSize(node, sizeAttr);
    if (output.name() == argument)
      return OutputRange{first, count};
    first += count;
    if (first >= TensorName::maxOutputs)
      break;
  }
  return std::nullopt;
}

static std::optional<OutputRange> findListed(const proto::NodeDef &node,
                                             StringRef argument) {
  unsigned first = 0;
  for (StringRef output : getOutputArguments(node.op())) {
    auto [name, sizeAttr] = output.split('*');
    unsigned count = sizeAttr.empty() ? 1 : getListSize(node, sizeAttr);
    if (name == argument)
      return OutputRange{first, count};
    first += count;
  }
  return std::nullopt;
}

std::optional<OutputRange>
OutputArguments::find(const proto::NodeDef &node,
                      const FunctionInput &input) const {
  if (!knows(node.op()))
    return input.index ? OutputRange{*input.index, 1}
                       : OutputRange{0, countOutputs(node)};
  const proto::OpDef *op = definitions.lookup(node.op());
  std::optional<OutputRange> all = op ? findDeclared(*op, node, input.output)
                                      : findListed(node, input.output);
  if (!all || all->first + all->count > TensorName::maxOutputs ||
      (input.index && *input.index >= all->count))
    return std::nullopt;
  return input.index ? OutputRange{all->first + *input.index, 1} : all;
}
