add_xlac_tool(xlac-test-index TestIndex.cpp LINK XlacAnalysis)
add_dependencies(check xlac-test-index)
