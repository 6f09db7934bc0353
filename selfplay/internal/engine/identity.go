package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sparchess/spar/selfplay/internal/job"
)

// Identity is what a player is. A job stores it among its settings, so a resumed
// run is not finished by another player, and its hashes are checked again
// whenever the program is started.
type Identity struct {
	Name string `json:"name"`
	// Weights and Program are the first digits of SHA-256 hashes of what the
	// files held. A program that other machines run has neither, and no Command.
	Weights string `json:"weights,omitempty"`
	Program string `json:"program,omitempty"`
	// Commit is set if the program was built from git, by Build.
	Commit  string            `json:"commit,omitempty"`
	Build   []string          `json:"build,omitempty"`
	Command []string          `json:"command,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	// Files has the hash of each file that an argument or an option names, by that
	// name. Every local program has the map, but in the folders of earlier releases.
	Files  map[string]string `json:"file_hashes,omitzero"`
	Scores View              `json:"scores,omitempty"`
	Limit  Limit             `json:"limit"`
}

// Enter returns the engine as it is recorded and as it plays: on this machine,
// built if need be, or if remote on a cluster's workers. Warn may be nil.
func Enter(ctx context.Context, spec Spec, conditions Conditions, remote bool, warn func(string)) (Identity, job.Entrant, error) {
	var err error
	switch {
	case !remote:
		spec, err = spec.Ready(ctx, warn)
	case spec.Git != "":
		err = fmt.Errorf("engine %s: workers build nothing, so git= needs a run on this machine; "+
			"or build it, and list it in their configs", spec.Label())
	case len(spec.Command) > 0 && warn != nil:
		warn(fmt.Sprintf("engine %s: each worker runs the program that it lists under that name; "+
			"cmd, arg and dir are not used", spec.Label()))
	}
	if err != nil {
		return Identity{}, job.Entrant{}, err
	}
	limit := cmp.Or(spec.Limit, conditions.Limit, Limit{Nodes: defaultNodes})
	entrant, err := newEntrant(spec, limit, conditions)
	if err != nil {
		return Identity{}, job.Entrant{}, err
	}
	identity := Identity{Name: spec.Label(), Options: spec.Options, Scores: spec.Scores, Limit: limit}
	switch {
	case !entrant.Outside() && spec.Weights != nil:
		identity.Weights = spec.Weights.Hash()[:digestLength]
	case entrant.Outside() && !remote:
		// On a cluster this machine's files say nothing, since workers run their own program of that name.
		identity.Command, identity.Commit, identity.Build = spec.Command, spec.Commit, spec.Build
		identity.Program, identity.Files = pin(ctx, &entrant)
		for name, value := range spec.Options {
			if strings.EqualFold(name, weightsOption) {
				identity.Weights = identity.Files[value]
			}
		}
	}
	return identity, entrant, ctx.Err()
}

// EnterListed is Enter for a worker, whose own list gave the entrant its program.
// It returns what will play, for job.Plan's Pin.
func EnterListed(ctx context.Context, entrant *job.Entrant) string {
	identity := Identity{Name: entrant.Name, Command: entrant.Command}
	identity.Program, identity.Files = pin(ctx, entrant)
	// The other options are the submitter's, and the same for every worker.
	identity.Options = maps.Clone(entrant.Options)
	maps.DeleteFunc(identity.Options, func(_, value string) bool { return identity.Files[value] == "" })
	return identity.Player()
}

// Player says in a line what plays, as in "commit 0a1b2c3d4e5f, program 0123456789abcdef, hash=16".
// It is the same for the same program, files, weights, arguments and options,
// whatever the player's name or limit and wherever its files are.
func (i Identity) Player() string {
	var parts []string
	if i.Commit != "" {
		parts = append(parts, fmt.Sprintf("commit %.12s", i.Commit))
	}
	switch {
	case i.Program != "":
		parts = append(parts, "program "+i.Program)
	case len(i.Command) == 0 && i.Weights != "":
		parts = append(parts, "spar")
	case i.Commit == "":
		parts = append(parts, "program listed as "+i.Name)
	}
	if i.Weights != "" {
		parts = append(parts, "weights "+i.Weights)
	}
	const longest = 120 // which keeps the whole within a PGN tag
	switch setup := i.setup(); {
	case len(setup) > longest:
		parts = append(parts, fmt.Sprintf("settings %.8x", sha256.Sum256([]byte(setup))))
	case setup != "":
		parts = append(parts, setup)
	}
	return strings.Join(parts, ", ")
}

// setup lists the arguments and options, with hashes in place of the names of files.
func (i Identity) setup() string {
	// A replacer tries its pairs in order, so a name must precede its own beginnings.
	var pairs []string
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(i.Files))) {
		pairs = append(pairs, name, "file:"+i.Files[name])
	}
	byHash := strings.NewReplacer(pairs...)

	var parts []string
	for name, value := range i.Options {
		if !namesLog(name) && (i.Weights == "" || !strings.EqualFold(name, weightsOption)) {
			parts = append(parts, strings.ToLower(name)+"="+byHash.Replace(value))
		}
	}
	slices.Sort(parts)
	if len(i.Command) > 1 {
		parts = slices.Insert(parts, 0, "args "+byHash.Replace(strings.Join(i.Command[1:], " ")))
	}
	return strings.Join(parts, ", ")
}
