package network

import (
	"math"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

// cosineHead is ABCNN's: a logistic regression on the cosine of the two vectors.
type cosineHead struct {
	net  *Network
	line nn.Param // slope and intercept, counted from the start values below in units of cosineGain
}

// A cosine spans only -1 to 1, so the line must start steep and be able to move quickly.
const (
	cosineSlope     = 8
	cosineIntercept = -6
	cosineGain      = 4
)

func newCosineHead(n *Network) *cosineHead { return &cosineHead{n, n.layout.Add(1, 2, 0)} }

func (h *cosineHead) newRun() headRun { return h }

func (h *cosineHead) slope() float32 {
	return cosineSlope + cosineGain*h.line.In(h.net.Weights).Data[0]
}

func cosine(a, b []float32) (cos, lengthA, lengthB float32) {
	length := func(v []float32) float32 { return float32(math.Sqrt(float64(f32.SumOfSquares(v)) + 1e-8)) }
	lengthA, lengthB = length(a), length(b)
	return f32.DotProduct(a, b) / (lengthA * lengthB), lengthA, lengthB
}

func (h *cosineHead) forward(odds []float32, xs, xq kernel.Matrix, _ Mode) {
	intercept := cosineIntercept + cosineGain*h.line.In(h.net.Weights).Data[1]
	for i := range odds {
		cos, _, _ := cosine(xs.Row(i), xq.Row(i))
		odds[i] = h.slope()*cos + intercept
	}
}

func (h *cosineHead) backward(gradient []float32, dxs, dxq, xs, xq kernel.Matrix, dOdds []float32) {
	dLine := h.line.In(gradient).Data
	for i, d := range dOdds {
		s, q := xs.Row(i), xq.Row(i)
		cos, lengthS, lengthQ := cosine(s, q)
		dLine[0] += cosineGain * d * cos
		dLine[1] += cosineGain * d
		dCos := d * h.slope()
		f32.Scale(dxs.Row(i), q, dCos/(lengthS*lengthQ))
		f32.AddScaled(dxs.Row(i), -dCos*cos/(lengthS*lengthS), s)
		f32.Scale(dxq.Row(i), s, dCos/(lengthS*lengthQ))
		f32.AddScaled(dxq.Row(i), -dCos*cos/(lengthQ*lengthQ), q)
	}
}
