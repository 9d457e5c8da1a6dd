kerf_library(kerfMeasure *.cpp */*.cpp LINKS kerfBuild kerfReport)
kerf_embed(kerfMeasure Trials/Summary.html)
