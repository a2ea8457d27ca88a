add_xlac_library(XlacDriverCache
  Cache.cpp
  LINK XlacDriverPipeline
)
