kerf_unit_test(ParseTests ParseTest.cpp LINKS kerfParse)
