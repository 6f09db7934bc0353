package neural

import "golang.org/x/sys/cpu"

// usableKernels returns the sets that this processor can run, the fastest first.
func usableKernels() []kernelSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []kernelSet{plainKernels}
	}
	narrow := kernelSet{forwardAVX2, backwardAVX2, addAVX2, adamAVX2}
	if !cpu.X86.HasAVX512F {
		return []kernelSet{narrow}
	}
	return []kernelSet{{forwardAVX512, backwardAVX512, addAVX2, adamAVX2}, narrow}
}

func forwardAVX2(p *pass)
func backwardAVX2(p *pass)
func addAVX2(to, a, b []float32)
func adamAVX2(parameters, gradient, mean, square []float32, step *adamStep)

// These give the same numbers as their AVX2 forms.
func forwardAVX512(p *pass)
func backwardAVX512(p *pass)
