kerf_unit_test(MeasureTests TuneTest.cpp ProfileTest.cpp ResultsTest.cpp SearchTest.cpp
  ${PROJECT_SOURCE_DIR}/tools/profiler/ShapeTable.cpp LINKS kerfMeasure)
