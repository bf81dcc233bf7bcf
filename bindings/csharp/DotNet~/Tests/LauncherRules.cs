using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Lorepack;

/// <summary>Installs and patches with the downloads in the working folder.</summary>
internal static class LauncherRules
{
    public static void Check()
    {
        string folder = $"été {Guid.NewGuid()}";
        using PackFile bundle = PackFile.Map("1.0.lorebundle");
        using PackFile patch = PackFile.Copy(File.ReadAllBytes("1.1.lorepatch"));
        Assert.Fails(PackStatus.WrongPack, () => Launcher.Apply(patch, folder));
        Assert.Fails(PackStatus.BadFile, () => Launcher.Install(patch, folder));

        var steps = new List<string>();
        Applied installed = Launcher.Install(bundle, folder, step =>
        {
            // The callback must survive a collection.
            GC.Collect();
            steps.Add($"{step.Done}/{step.Total} {step.File}");
        });
        Assert.Equal("0/2 data.lore;1/2 text.fr.lore;2/2 ", string.Join(";", steps));
        Assert.Equal("data.lore text.fr.lore", string.Join(" ", installed.Changed));

        Assert.Throws<TimeoutException>(() => Launcher.Apply(patch, folder, _ => throw new TimeoutException()));
        Assert.Equal(true, File.ReadAllBytes($"{folder}/data.lore").SequenceEqual(File.ReadAllBytes("1.1/data.lore")));

        Applied again = Launcher.Apply(patch, folder);
        Assert.Equal(0, again.Changed.Count + again.Removed.Count);
        Assert.Equal("text.en.lore text.ja.lore", string.Join(" ", again.Skipped));

        patch.Dispose();
        Assert.Throws<ObjectDisposedException>(() => Launcher.Apply(patch, folder));
    }
}
