cmake_minimum_required(VERSION 3.20)
project(threads CXX)

find_package(xlac REQUIRED)
xlac_add_model(classifier MODEL exported FEEDS features=1..256x16)

add_executable(threads main.cpp)
target_link_libraries(threads PRIVATE classifier xlac::thread_pool)
