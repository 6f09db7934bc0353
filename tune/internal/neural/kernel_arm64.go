package neural

func usableKernels() []kernelSet { return []kernelSet{{forwardNEON, backwardNEON, addNEON, adamNEON}} }

func forwardNEON(p *pass)
func backwardNEON(p *pass)
func addNEON(to, a, b []float32)
func adamNEON(parameters, gradient, mean, square []float32, step *adamStep)
