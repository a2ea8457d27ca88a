add_xlac_library(XlacDriverInspect
  Inspect.cpp
  Inspection.cpp
  LINK XlacDriverPartition
)
