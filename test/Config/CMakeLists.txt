kerf_unit_test(ConfigTests ConfigTest.cpp LINKS kerfConfig kerfEdit)
