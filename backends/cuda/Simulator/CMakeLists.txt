add_xlac_library(XlacCudaSimulator
  Fiber.cpp
  Fragments.cpp
  Memory.cpp
  Processor.cpp
  Retarget.cpp
  Simulator.cpp
  TrafficCounter.cpp
  LINK XlacObject
)
