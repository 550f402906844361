package network

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

// golden is one line of what bench/golden_network.py prints.
type golden struct {
	Shape             Shape
	Words             int
	Order             [][2]string // each tensor's name and size
	Tickets, Profiles [][]int32
	Odds              [][]float64
	Gradients         map[string]struct {
		Places []int
		Values []float64
	}
}

func TestOutputsAndGradientsMatchPyTorch(t *testing.T) {
	file, err := os.ReadFile("testdata/pytorch.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(file) {
		var want golden
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		kernel.EachPath(func(path string) {
			t.Run(path, func(t *testing.T) { want.check(t) })
		})
	}
}

func (want golden) check(t *testing.T) {
	net := want.network()
	pass, gradient := net.NewPass(), net.NewGradient()
	var profiles []Sentence
	for _, ids := range want.Profiles {
		profiles = append(profiles, Sentence{IDs: ids})
	}
	for i, ids := range want.Tickets {
		scored := net.NewScorer(profiles).Score(Sentence{IDs: ids}, nil)
		for j, odds := range pass.Forward(Sentence{IDs: ids}, profiles, Mode{Training: true}) {
			if !(math.Abs(float64(odds)-want.Odds[i][j]) < 1e-4 && math.Abs(float64(scored[j])-want.Odds[i][j]) < 1e-4) {
				t.Errorf("%+v: ticket %d, profile %d: got %g and %g, want %g", want.Shape, i, j, odds, scored[j], want.Odds[i][j])
			}
		}
		pass.Backward(gradient, []float32{1, 1, 1})
	}
	for name, samples := range want.Gradients {
		for i, place := range samples.Places {
			at, _ := net.placeOf(name, place)
			if got := float64(gradient.weights[at]); !(math.Abs(got-samples.Values[i]) < 1e-4*(1+math.Abs(got))) {
				t.Errorf("%+v: gradient of %s[%d] is %g, want %g", want.Shape, name, place, got, samples.Values[i])
			}
		}
	}
}

// network makes the weights as the script does.
func (want golden) network() *Network {
	state := uint32(1)
	next := func() float64 {
		state = state*1664525 + 1013904223
		return float64(state>>8)/(1<<23) - 1
	}
	net := build(want.Shape)
	net.Words, net.Weights = kernel.NewMatrix(want.Words, want.Shape.D), make([]float32, net.layout.Size)
	for i := range net.Words.Data {
		net.Words.Row(i / want.Shape.D)[net.row(i%want.Shape.D)] = float32(next() / 2)
	}
	for _, tensor := range want.Order {
		size, _ := strconv.Atoi(tensor[1])
		for i := range size {
			value := next()
			if strings.HasPrefix(tensor[0], "w_") && !want.Shape.Attention {
				continue
			}
			at, inputs := net.placeOf(tensor[0], i)
			switch {
			case strings.HasSuffix(tensor[0], "conv.bias"):
				net.Weights[at] = float32(value*0.1 + 0.2)
			case inputs == 0:
				net.Weights[at] = float32(value * 0.1)
			default:
				net.Weights[at] = float32(value * 2 / math.Sqrt(float64(inputs)))
			}
		}
	}
	net.use(true)
	return net
}

// row is where PyTorch's row r lies: it folds neighbours, and we fold the two halves.
func (n *Network) row(r int) int { return r/2 + r%2*n.Shape.D/2 }

// placeOf finds element i of a PyTorch tensor in our weights, and gives the layer's inputs, or 0 for a bias.
func (n *Network) placeOf(name string, i int) (at, inputs int) {
	s, head := n.Shape, n.head.(*paperHead)
	layer, kind, _ := strings.CutLast(name, ".")
	tower := n.ticket.(*maxTower)
	if strings.HasPrefix(name, "expert.") {
		tower = n.profile.(*maxTower)
	}
	if p, ok := map[string]nn.Param{"w_s": n.toTicket, "w_q": n.toProfile}[layer]; ok {
		return p.Offset + i%p.Rows*s.D + n.row(i/p.Rows), p.Rows
	}
	if strings.HasSuffix(layer, ".conv") {
		taps, tap := s.Width*s.channels(), 0
		if kind == "weight" { // (row, filter, channel, shift)
			tap, inputs, i = 1+i%s.Width*s.channels()+i%taps/s.Width, taps, i/taps
		}
		return tower.filters.Offset + (i%s.Filters*(1+taps)+tap)*s.D + n.row(i/s.Filters), inputs
	}
	dense := map[string]*nn.Dense{"similarity": head.similarity, "head.0": head.hidden, "head.3": head.logits}[layer]
	if dense == nil {
		dense = tower.dense
	}
	if kind == "bias" {
		return dense.Bias.Offset + i, 0
	}
	out, in := i/dense.Weight.Rows, i%dense.Weight.Rows
	if dense == tower.dense { // (folded row, filter, slot)
		in = in%(s.Filters*s.K)*s.D/2 + in/(s.Filters*s.K)
	}
	return dense.Weight.Offset + in*dense.Weight.Cols + out, dense.Weight.Rows
}
