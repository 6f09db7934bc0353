package job

import (
	"context"

	"github.com/sparchess/spar/internal/jobfolder"
)

// RecordBuild notes this build in the folder.
func RecordBuild(_ context.Context, folder *jobfolder.Folder, warn func(string), _ ...Entrant) error {
	return folder.Record(BuildOf(), warn)
}
