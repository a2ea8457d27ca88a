add_xlac_library(XlacDriverPartition
  PartitionOutputs.cpp
  PartitionedModel.cpp
  LINK XlacDriverReport XlacTensorFlow
)
