include(Embed)
foreach(device a100 cpu-caches h100 neoverse-n1 t4 zen3)
  xlac_embed(${CMAKE_CURRENT_SOURCE_DIR}/${device}.json)
endforeach()

add_xlac_library(XlacDevices
  Device.cpp
  Shipped.cpp
  LINK XlacSupport
)
