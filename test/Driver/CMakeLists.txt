kerf_unit_test(DriverTests ChildrenTest.cpp FixLoopTest.cpp SelectTest.cpp
  LINKS kerfDriver)
