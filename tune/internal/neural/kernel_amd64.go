package neural

import "golang.org/x/sys/cpu"

func fastestKernels() kernelSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return plainKernels
	}
	return kernelSet{sumRowsAVX2, addToRowsAVX2, weighAVX2, unweighAVX2, addAVX2, adamAVX2}
}

func sumRowsAVX2(sums, rows []float32, features []Feature)
func addToRowsAVX2(sums, rows []float32, features []Feature)
func weighAVX2(sums, outputs []float32) float32
func unweighAVX2(sums, outputs, gradient []float32, slope float32)
func addAVX2(to, from []float32)
func adamAVX2(parameters, gradient, mean, square []float32, step *adamStep)
