kerf_unit_test(EditTests DiffTest.cpp DraftTest.cpp WriteTest.cpp LINKS kerfEdit)
