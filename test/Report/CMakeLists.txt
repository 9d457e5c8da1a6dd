kerf_unit_test(ReportTests ReportTest.cpp LINKS kerfReport)
