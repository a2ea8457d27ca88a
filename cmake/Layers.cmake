# The top-level folders, from the lowest to the highest. A target may link only
# libraries of its own folder and of those before it.
set(XLAC_LAYERS lib passes devices backends cost driver tools test)

function(xlac_get_layer target result)
  get_target_property(folder ${target} SOURCE_DIR)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
  string(REGEX REPLACE "/.*" "" folder "${folder}")
  list(FIND XLAC_LAYERS "${folder}" layer)
  set(${result} ${layer} PARENT_SCOPE)
endfunction()

# Fails if a target in `folder` or below it links a library of a higher layer.
function(xlac_check_layers folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    xlac_get_layer(${target} own)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(FILTER libraries INCLUDE REGEX "^Xlac")
    foreach(library IN LISTS libraries)
      xlac_get_layer(${library} other)
      if(other GREATER own)
        message(SEND_ERROR "${target} links ${library}, which is in a higher "
          "layer; cmake/Layers.cmake has their order")
      endif()
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    xlac_check_layers(${child})
  endforeach()
endfunction()
