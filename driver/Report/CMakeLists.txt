add_xlac_library(XlacDriverReport
  Amounts.cpp
  Page.cpp
  Report.cpp
  LINK XlacDriverPipeline
)
