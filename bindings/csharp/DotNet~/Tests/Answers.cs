using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Lorepack;

/// <summary>
/// Prints testdata/queries.txt with this binding's own answers, for bindings/check to compare with
/// the original.
/// </summary>
internal static class Answers
{
    private static readonly Dictionary<string, RecordSet> Sets = new();
    private static Pack pack = null!;

    public static void Print(string queriesPath)
    {
        foreach (string line in File.ReadLines(queriesPath))
        {
            bool isExpectedAnswer = line != "" && line[0] != '#' && line[0] != '>';
            if (isExpectedAnswer)
            {
                continue;
            }
            Console.WriteLine(line);
            if (line.StartsWith("> "))
            {
                PrintAnswer(line.Substring(2).Split(" | "));
            }
        }
    }

    private static void PrintAnswer(string[] words)
    {
        try
        {
            Console.WriteLine(Answer(words));
        }
        catch (PackException error)
        {
            Console.WriteLine($"error: {error.Message}");
        }
    }

    private static string Answer(string[] words) => words[0] switch
    {
        "open" => Open(folder: words[1]),
        "language" => ChangeLanguage(tag: words[1]),
        "get" => Get(table: words[1], key: ParseScalars(words, first: 2)),
        "label" => Quote(pack.Table(words[1]).Require(ParseScalars(words, first: 2)).Label()),
        "select" => Select(table: words[1], path: words[2], key: ParseScalars(words, first: 3)),
        "enum" => Join(pack.Table(words[1]).EnumValues(words[2]), value => $"{Quote(value.Name)} {value.Number}"),
        "verify" => Verify(),
        "near" => pack.Search(words[2], SplitNames(words[1])).IsNear() ? "true" : "false",
        "prepared" => RunPrepared(tableName: words[1], filter: words[2], runs: words.Skip(3)),
        "narrow" => Narrow(
            tables: SplitNames(words[1]),
            typed: words[2],
            table: words[3],
            filter: words[4],
            parameters: ParseScalars(words, first: 5)),
        "query" => RunQuery(
            tableName: words[1],
            filter: words[2],
            sorts: SplitNames(words[3]),
            offset: int.Parse(words[4]),
            limit: int.Parse(words[5]),
            parameters: ParseScalars(words, first: 6)),
        "tally" => CountBy(table: words[1], filter: words[2], path: words[3]),
        "search" => RunSearch(
            tables: SplitNames(words[1]),
            typed: words[2],
            filter: words[3],
            limit: int.Parse(words[4]),
            parameters: ParseScalars(words, first: 5)),
        "complete" => Complete(tables: SplitNames(words[1]), typed: words[2]),
        "set" => MakeSet(name: words[1], table: words[2], keys: words.Skip(3)),
        "insert" => ShowResult(Sets[words[1]].Add(ParseScalars(words, first: 2)), Sets[words[1]]),
        "remove" => ShowResult(Sets[words[1]].Remove(ParseScalars(words, first: 2)), Sets[words[1]]),
        "contains" => ShowResult(Sets[words[1]].Contains(ParseScalars(words, first: 2)), Sets[words[1]]),
        "clear" => Clear(Sets[words[1]]),
        "within" => RunWithin(tableName: words[1], filter: words[2], sorts: SplitNames(words[3]), sets: words.Skip(4)),
        "steps" => RunSteps(
            tables: SplitNames(words[1]),
            typed: words[2],
            offset: int.Parse(words[3]),
            limit: int.Parse(words[4]),
            steps: words.Skip(5)),
        _ => throw new ArgumentException($"There is no command {words[0]}."),
    };

    private static string Open(string folder)
    {
        pack = Pack.Open(folder);
        string languages = string.Join(" ", pack.Languages());
        string tables = Join(pack.Tables(), table => $"{table.Name} {table.Count}");
        return $"{languages}; {tables}; {pack.Fingerprint}";
    }

    private static string ChangeLanguage(string tag)
    {
        pack = pack.WithLanguage(tag);
        return $"{pack.Language} of {pack.DefaultLanguage}";
    }

    private static string Get(string table, Scalar[] key)
    {
        Record? record = pack.Table(table).Get(key);
        return record is null ? "none" : ShowFields(record.Value);
    }

    private static string Select(string table, string path, Scalar[] key)
    {
        Selection selection = pack.Table(table).Require(key).Select(path);
        string values = Join(selection.Values, ShowValue);
        return selection.IsMany ? $"[{values}]" : values;
    }

    private static string Verify()
    {
        pack.VerifyData();
        pack.VerifyLanguage();
        return "sound";
    }

    private static string RunPrepared(string tableName, string filter, IEnumerable<string> runs)
    {
        Table table = pack.Table(tableName);
        using Prepared prepared = table.Prepare(filter);
        var answers = new List<string>();
        foreach (string run in runs)
        {
            Scalar[] parameters = ParseScalars(run.Split('+'), first: 0);
            answers.Add(ShowRows(table, table.Where(prepared, parameters)));
        }
        return string.Join("; ", answers);
    }

    private static string Narrow(string[] tables, string typed, string table, string filter, Scalar[] parameters)
    {
        using Prepared prepared = pack.Table(table).Prepare(filter);
        return ShowSearch(pack.Search(typed, tables).Where(prepared, parameters));
    }

    private static string RunQuery(
        string tableName, string filter, string[] sorts, int offset, int limit, Scalar[] parameters)
    {
        Table table = pack.Table(tableName);
        Query query = Sorted(table.Where(filter, parameters), sorts);
        return ShowRows(table, query.Skip(offset).Take(limit));
    }

    private static Query Sorted(Query query, string[] sorts)
    {
        foreach (string path in sorts)
        {
            query = path[0] == '-' ? query.SortDescending(path.Substring(1)) : query.Sort(path);
        }
        return query;
    }

    private static string ShowRows(Table table, Query query)
    {
        int total = query.TotalCount();
        string keys = Join(query, record => ShowKey(record, table.KeyLength), " ");
        return $"{total} [{keys}]";
    }

    private static string CountBy(string table, string filter, string path)
    {
        Tally[] tallies = pack.Table(table).Where(filter).CountBy(path);
        return Join(tallies, tally => $"{ShowValue(tally.Value)} {tally.Count}");
    }

    private static string RunSearch(string[] tables, string typed, string filter, int limit, Scalar[] parameters)
    {
        Search search = pack.Search(typed, tables).Where(filter, parameters);
        int total = search.TotalCount();
        return total + Join(search.Take(limit).Hits(), ShowHit, "");
    }

    private static string Complete(string[] tables, string typed)
    {
        Completion[] completions = pack.Search(typed, tables).Take(5).Completions();
        return Join(completions, completion => $"{completion.Word} ({completion.Query})");
    }

    private static string MakeSet(string name, string table, IEnumerable<string> keys)
    {
        Scalar[] values = keys.SelectMany(key => key.Split('+')).Select(ParseScalar).ToArray();
        Sets[name] = pack.Table(table).NewSet(values);
        return Sets[name].Count.ToString();
    }

    private static string ShowResult(bool result, RecordSet set) => (result ? "true " : "false ") + set.Count;

    private static string Clear(RecordSet set)
    {
        set.Clear();
        return set.Count.ToString();
    }

    private static string RunWithin(string tableName, string filter, string[] sorts, IEnumerable<string> sets)
    {
        Table table = pack.Table(tableName);
        Query query = Sorted(table.Where(filter), sorts);
        foreach (string name in sets)
        {
            query = query.Within(Sets[name]);
        }
        return ShowRows(table, query);
    }

    private static string RunSteps(string[] tables, string typed, int offset, int limit, IEnumerable<string> steps)
    {
        Search search = pack.Search(typed, tables);
        foreach (string step in steps)
        {
            search = AddStep(search, step.Split(' '));
        }
        return ShowSearch(search.Skip(offset).Take(limit));
    }

    private static string ShowSearch(Search search)
    {
        string hits = Join(search.Hits(), ShowHit, "");
        string counts = Join(search.CountByTable(), tab => $"{tab.Table} {tab.Count}");
        string completions = Join(search.Completions(), completion => completion.Word);
        return $"{search.TotalCount()} [{counts}] [{completions}]{hits}";
    }

    private static Search AddStep(Search search, string[] step) => step[0] switch
    {
        "within" => search.Within(Sets[step[1]]),
        "through" => search.Through(Sets[step[1]]),
        "sort" when step[1][0] == '-' => search.SortDescending(step[1].Substring(1)),
        "sort" => search.Sort(step[1]),
        "tab" => search.Tab(step[1]),
        "exact" => search.Exact(),
        _ => throw new ArgumentException($"There is no step {step[0]}."),
    };

    private static string[] SplitNames(string list) => list.Split(',', StringSplitOptions.RemoveEmptyEntries);

    private static Scalar[] ParseScalars(string[] words, int first) => words.Skip(first).Select(ParseScalar).ToArray();

    private static Scalar ParseScalar(string word) => word switch
    {
        "null" => Scalar.Null,
        "true" => true,
        "false" => false,
        _ when word[0] == '\'' => word.Substring(1),
        _ when word.Contains('.') => double.Parse(word),
        _ when word[0] == '-' => long.Parse(word),
        _ => ulong.Parse(word),
    };

    private static string Join<T>(IEnumerable<T> items, Func<T, string> show, string separator = ", ") =>
        string.Join(separator, items.Select(show));

    private static string ShowKey(Record record, int length = 1) =>
        Join(Enumerable.Range(0, length), index => ShowValue(record.Key(index)), "+");

    private static string ShowFields(Record record)
    {
        var entries = new List<string>();
        foreach (Field field in record.Fields())
        {
            Value value = record[field];
            string fallbackMark = value.IsFallback ? "~" : "";
            entries.Add($"{field.Name}: {fallbackMark}{ShowValue(value)}");
        }
        return "{" + string.Join(", ", entries) + "}";
    }

    private static string ShowHit(Hit<Record> hit)
    {
        string text = Join(hit.Pieces(), piece => piece.IsMatch ? $"[{piece.Text}]" : piece.Text, "");
        string nearMark = hit.IsNear ? " ?" : "";
        return $"\n{hit.Table} {ShowKey(hit.Record)} {hit.Path} {ShowKey(hit.Source)} {text}{nearMark}";
    }

    private static string ShowValue(Value value) => value.Kind switch
    {
        ValueKind.String or ValueKind.Text or ValueKind.Json or ValueKind.Enum => Quote(value.GetString()),
        ValueKind.Struct or ValueKind.Union => ShowFields(value.GetRecord()),
        ValueKind.Ref => "@" + ShowKey(value.GetRecord()),
        ValueKind.List => "[" + Join(value.Elements(), ShowValue) + "]",
        ValueKind.Map => "[" + Join(value.Elements(), ShowMapEntry) + "]",
        _ => value.ToString(),
    };

    private static string ShowMapEntry(Value entry) => ShowValue(entry["key"]) + " = " + ShowValue(entry["value"]);

    private static string Quote(string text) => "\"" + text.Replace("\0", "\\0") + "\"";
}
