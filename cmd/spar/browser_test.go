package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/testenv"
)

// A browser is one tab of a headless Chromium, driven through the DevTools
// protocol on a pair of pipes.
type browser struct {
	t         *testing.T
	commands  *os.File
	replies   *bufio.Reader
	tab       string
	session   string
	sent      int
	navigated bool

	requests  []string // URLs that the page asked for, itself included
	problems  []string // console messages and exceptions
	questions []string // those that the page asked, each answered with OK
}

// A devtoolsMessage is a reply, which has an ID, or an event.
type devtoolsMessage struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	chromium := testenv.Program(t, "chromium")
	// Chromium's helpers may write to the profile after it has gone, which would fail t.TempDir.
	profile, profileErr := os.MkdirTemp("", "spar-chromium") //nolint:usetesting // as above
	theirCommands, commands, commandsErr := os.Pipe()
	replies, theirReplies, repliesErr := os.Pipe()

	process := exec.CommandContext(t.Context(), chromium, "--headless", "--disable-gpu",
		"--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		process.Args = append(process.Args, "--no-sandbox") // which cannot start as root
	}
	process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	process.Cancel = commands.Close // at which Chromium shuts down in order
	process.WaitDelay = 10 * time.Second
	if err := errors.Join(profileErr, commandsErr, repliesErr, process.Start(), theirCommands.Close(), theirReplies.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = process.Wait(), replies.Close(), os.RemoveAll(profile) })

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	b.newTab()
	return b
}

// newTab goes on in a new tab, and closes the last.
func (b *browser) newTab() {
	b.t.Helper()
	var tab struct{ TargetID, SessionID string }
	b.session = ""
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	if b.tab != "" {
		b.call("Target.closeTarget", params{"targetId": b.tab}, nil)
	}
	b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.tab, b.session = tab.TargetID, tab.SessionID
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", params{}, nil)
	}
}

type params = map[string]any

// call sends a command and decodes its result, unless that is nil.
func (b *browser) call(method string, arguments params, result any) {
	b.t.Helper()
	id := b.send(method, arguments)
	reply := b.receive()
	for reply.ID != id {
		reply = b.receive()
	}
	if reply.Error != nil || result != nil && json.Unmarshal(reply.Result, result) != nil {
		b.t.Fatalf("%s: %s%s", method, reply.Error, reply.Result)
	}
}

// send returns the ID that the command's reply will have.
func (b *browser) send(method string, arguments params) int {
	b.t.Helper()
	b.sent++
	command := params{"id": b.sent, "method": method, "params": arguments}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	encoded, err := json.Marshal(command)
	if _, writeErr := b.commands.Write(append(encoded, 0)); err != nil || writeErr != nil {
		b.t.Fatal(method, err, writeErr)
	}
	return b.sent
}

// receive reads one message, and takes note of it if it is an event.
func (b *browser) receive() (message devtoolsMessage) {
	b.t.Helper()
	encoded, err := b.replies.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(encoded[:len(encoded)-1], &message)
	}
	if err != nil {
		b.t.Fatal("chromium: ", err)
	}
	switch message.Method {
	case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
		b.problems = append(b.problems, string(message.Params))
	case "Page.javascriptDialogOpening":
		b.questions = append(b.questions, string(message.Params))
		b.send("Page.handleJavaScriptDialog", params{"accept": true})
	case "Page.frameNavigated":
		b.navigated = true
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		if err := json.Unmarshal(message.Params, &event); err != nil || !strings.HasPrefix(event.Request.URL, "data:") {
			b.requests = append(b.requests, event.Request.URL)
		}
	}
	return message
}

// open loads a file in a window of the given width, and waits for it.
func (b *browser) open(path string, width int) {
	b.t.Helper()
	b.visit((&url.URL{Scheme: "file", Path: path}).String(), width)
}

// visit is open for any address.
func (b *browser) visit(address string, width int) {
	b.t.Helper()
	b.resize(width, 800)
	b.requests, b.problems = nil, nil
	b.call("Page.navigate", params{"url": address}, nil)
	b.awaitLoad()
}

func (b *browser) resize(width, height int) {
	b.t.Helper()
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// back presses Back, and waits for the page that it leads to.
func (b *browser) back() {
	b.t.Helper()
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	b.call("Page.getNavigationHistory", params{}, &history)
	b.navigated = false
	b.call("Page.navigateToHistoryEntry", params{"entryId": history.Entries[history.CurrentIndex-1].ID}, nil)
	for !b.navigated {
		b.receive()
	}
	b.awaitLoad()
}

func (b *browser) awaitLoad() {
	b.t.Helper()
	b.evaluate(`new Promise(done => document.readyState === "complete" ? setTimeout(done) : addEventListener("load", () => setTimeout(done)))`)
}

// evaluate returns the value of a JavaScript expression as text.
func (b *browser) evaluate(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": expression, "awaitPromise": true, "returnByValue": true}, &reply)
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return fmt.Sprint(reply.Result.Value)
}

// await returns once a JavaScript expression is true.
func (b *browser) await(condition string) {
	b.t.Helper()
	b.evaluate(`new Promise((done, fail) => {
		const deadline = Date.now() + 60000;
		const poll = () => (` + condition + `) ? done() : Date.now() > deadline ? fail(new Error("never: " + document.body.innerText)) : setTimeout(poll, 5);
		poll();
	})`)
}

// centre scrolls an element into view, and returns the point in its middle.
func (b *browser) centre(selector string) (point params) {
	b.t.Helper()
	encoded := b.evaluate(fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const {x, y, width, height} = element.getBoundingClientRect();
		JSON.stringify({x: x + width / 2, y: y + height / 2})
	}`, selector))
	if err := json.Unmarshal([]byte(encoded), &point); err != nil {
		b.t.Fatal(err)
	}
	return point
}

// mouse sends events of the left button to the middle of an element.
func (b *browser) mouse(selector string, events ...string) {
	b.t.Helper()
	point := b.centre(selector)
	for _, event := range events {
		b.call("Input.dispatchMouseEvent", params{"type": event, "x": point["x"], "y": point["y"], "button": "left", "clickCount": 1}, nil)
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.mouse(selector, "mousePressed", "mouseReleased")
}

func (b *browser) tap(selector string) {
	b.t.Helper()
	b.call("Input.dispatchTouchEvent", params{"type": "touchStart", "touchPoints": []params{b.centre(selector)}}, nil)
	b.call("Input.dispatchTouchEvent", params{"type": "touchEnd", "touchPoints": []params{}}, nil)
}

func (b *browser) press(key string) {
	b.t.Helper()
	// The browser's own controls go by the code.
	code := map[string]int{"Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}[key]
	for _, event := range []string{"keyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", params{"type": event, "key": key, "windowsVirtualKeyCode": code}, nil)
	}
}
