add_xlac_library(XlacDriverCost
  Cost.cpp
  LINK XlacDriverPartition
)
