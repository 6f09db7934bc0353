package neural

func fastestKernels() kernelSet {
	set := plainKernels
	set.sumRows, set.addToRows = sumRowsNEON, addToRowsNEON
	return set
}

func sumRowsNEON(sums, rows []float32, features []Feature)
func addToRowsNEON(sums, rows []float32, features []Feature)
