package extra

import "cmp"

func (c *call) storage(operation string, args dataArgs, out any) error {
	request := object{"operation": operation, "area": cmp.Or(args.Area, "local"), "key": args.Name, "value": args.Value}
	return c.evaluate(c.tab(), evaluation{world: ownWorld, expression: invoke("storage", request)}, out)
}

func listStorage(c *call, args dataArgs) (string, error) {
	var items [][2]string
	if err := c.storage("list", args, &items); err != nil {
		return "", err
	}
	var lines []string
	for _, item := range items {
		lines = append(lines, exact(item[0])+" = "+exact(item[1]))
	}
	return list("key", lines, args.Find), nil
}

func setStorage(c *call, args dataArgs) (string, error) {
	if err := c.storage("set", args, nil); err != nil {
		return "", err
	}
	return "set 1 key", nil
}

func deleteStorage(c *call, args dataArgs) (string, error) {
	var deleted int
	if err := c.storage("delete", args, &deleted); err != nil {
		return "", err
	}
	return "deleted " + count(deleted, "key"), nil
}

// readIndexedDB lists the object stores, or the records of one.
func readIndexedDB(c *call, args dataArgs) (string, error) {
	if args.Store != "" && args.Name == "" {
		return "", invalid("A store needs its database. Give that as name.")
	}
	request := object{"database": args.Name, "store": args.Store, "find": args.Find, "limit": rowLimit(args) + 1}
	var lines []string
	if err := c.evaluate(c.tab(), evaluation{world: ownWorld, expression: invoke("indexeddb", request)}, &lines); err != nil {
		return "", err
	}
	if args.Store == "" {
		return list("store", lines, args.Find), nil
	}
	return limited("record", lines, args), nil
}
